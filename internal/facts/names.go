package facts

import (
	"slices"
	"strings"
)

// The lists in this file are model-compiled from the providers' naming conventions, so they also cover types that have
// no row.

// NameArguments returns the arguments that can give an object of a type its name.
func NameArguments(typeName string) []string {
	kind := Of(typeName)
	return slices.Concat(kind.Name, []string{kind.Prefix, "name", "name_prefix"})
}

// LabelArguments returns the NameArguments, and the others by which people tell objects of a type apart.
func LabelArguments(typeName string) []string {
	names := append(NameArguments(typeName), "display_name", "path")
	if strings.HasPrefix(typeName, "local_") {
		// Elsewhere, as for a function, that is the file to upload.
		names = append(names, "filename")
	}
	return names
}

// IsUtilityInput reports whether an argument is what a resource without a name, such as a null_resource or a
// random_id, is made for. Its value is then all that tells two of them apart.
func IsUtilityInput(typeName, argument string) bool {
	return argument == "triggers" || argument == "keepers" ||
		typeName == "terraform_data" && (argument == "input" || argument == "triggers_replace")
}

// PlacesObject reports whether an argument says where an object is, so that an equal name elsewhere is another one.
func PlacesObject(argument string) bool {
	places := []string{"region", "location", "project", "namespace", "zone", "availability_zone"}
	return slices.Contains(places, argument) || hasAnySuffix(argument, "_id", "_arn", "_name")
}

// IsPrecious reports whether objects of a type may hold data or a secret. It is wider than Kind.HoldsData, as the name
// of a type is reason enough: use it where a wrong yes does little harm, such as asking the user to confirm a move.
func IsPrecious(typeName string) bool {
	generated := []string{"random_string", "random_id", "random_uuid"}
	return Of(typeName).HoldsData || slices.Contains(generated, typeName) ||
		hasAnySuffix(typeName, "_volume", "_disk", "_database", "_file_system", "_snapshot", "_bucket",
			"_key", "_secret", "_password", "_token", "_credential", "_credentials", "_certificate", "_cert")
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
