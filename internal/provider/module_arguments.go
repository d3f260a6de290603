package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

const ignoreDescription = "Paths inside modules that are not hashed, such as `builds/**`, " +
	"relative to a module's folder or to its package's. " +
	"`*` matches within one part of a path and `**` across parts. A folder's path covers its contents."

func patternList(description string, rule stringRule) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description,
		Optional:            true,
		ElementType:         types.StringType,
		Validators:          []validator.List{patternRule{rule}},
	}
}

// patternRule refuses null in a list, and applies a rule to the other elements.
type patternRule struct{ stringRule }

func (rule patternRule) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	for i, element := range req.ConfigValue.Elements() {
		pattern, _ := element.(types.String)
		at := req.Path.AtListIndex(i)
		if pattern.IsNull() {
			resp.Diagnostics.Append(invalidArgument(at, errors.New("must not be null: compact() drops nulls from a list")))
		}
		var checked validator.StringResponse
		rule.ValidateString(ctx, validator.StringRequest{Path: at, ConfigValue: pattern}, &checked)
		resp.Diagnostics.Append(checked.Diagnostics...)
	}
}

const patternDirDescription = "The module that the patterns are relative to, as `path.module`. Default: the root module."

// requiredPatterns is a list of address patterns.
func requiredPatterns(description string) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description,
		Required:            true,
		ElementType:         types.StringType,
		Validators:          []validator.List{somePatterns{patternRule{addrs.ValidatePattern}}},
	}
}

// somePatterns also refuses an empty list, of which anything could be proved.
type somePatterns struct{ patternRule }

func (rule somePatterns) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	if list := req.ConfigValue; !list.IsNull() && !list.IsUnknown() && len(list.Elements()) == 0 {
		resp.Diagnostics.Append(invalidArgument(req.Path, errors.New("must have at least one pattern")))
	}
	rule.patternRule.ValidateList(ctx, req, resp)
}
