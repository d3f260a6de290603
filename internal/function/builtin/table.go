package builtin

import (
	"crypto/sha256"
	"crypto/sha512"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/collection"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// table takes a function from a library only where the differential tests show that it agrees with OpenTofu's.
var table = sync.OnceValue(func() map[string]entry {
	return map[string]entry{
		// Numbers
		"abs":   {Function: stdlib.AbsoluteFunc},
		"ceil":  {Function: stdlib.CeilFunc},
		"floor": {Function: stdlib.FloorFunc},
		"log":   {Function: stdlib.LogFunc},
		"max":   {Function: stdlib.MaxFunc},
		"min":   {Function: stdlib.MinFunc},
		"parseint": {Function: stdlib.ParseIntFunc, check: checkDigits,
			explain: says("it takes a string that holds a whole number, and its base, from 2 to 62")},
		"pow":    {Function: stdlib.PowFunc},
		"signum": {Function: define(cty.Number, signum, cty.Number)},
		"sum":    directly(sum, nil, known(cty.DynamicPseudoType)).giving(cty.Number),

		// Strings
		"basename":    {Function: transform(filepath.Base)},
		"chomp":       {Function: stdlib.ChompFunc},
		"dirname":     {Function: transform(filepath.Dir)},
		"endswith":    {Function: predicate(strings.HasSuffix)},
		"format":      {Function: stdlib.FormatFunc, check: checkFormatSize, explain: explainFormat},
		"formatlist":  {Function: stdlib.FormatListFunc, check: checkFormatListSize, explain: explainFormat},
		"indent":      {Function: stdlib.IndentFunc, check: checkIndentSize},
		"join":        {Function: stdlib.JoinFunc, check: checkJoinSize},
		"lower":       {Function: stdlib.LowerFunc},
		"regex":       {Function: stdlib.RegexFunc, explain: explainRegex},
		"regexall":    {Function: stdlib.RegexAllFunc, explain: explainRegex},
		"replace":     {Function: define(cty.String, replace, cty.String, cty.String, cty.String), check: checkReplaceSize},
		"split":       {Function: stdlib.SplitFunc},
		"startswith":  {Function: startsWith()},
		"strcontains": {Function: unrefined(predicate(strings.Contains))},
		"strrev":      {Function: stdlib.ReverseFunc},
		"substr":      {Function: stdlib.SubstrFunc},
		"title":       {Function: stdlib.TitleFunc},
		"trim":        {Function: stdlib.TrimFunc},
		"trimprefix":  {Function: stdlib.TrimPrefixFunc},
		"trimspace":   {Function: stdlib.TrimSpaceFunc},
		"trimsuffix":  {Function: stdlib.TrimSuffixFunc},
		"upper":       {Function: stdlib.UpperFunc},

		// Collections
		"alltrue":      {Function: define(cty.Bool, allTrue, cty.List(cty.Bool))},
		"anytrue":      {Function: define(cty.Bool, anyTrue, cty.List(cty.Bool))},
		"chunklist":    {Function: stdlib.ChunklistFunc},
		"coalesce":     {Function: collection.CoalesceFunc, neverNull: cty.DynamicPseudoType},
		"coalescelist": {Function: stdlib.CoalesceListFunc},
		"compact":      {Function: stdlib.CompactFunc},
		"concat":       {Function: stdlib.ConcatFunc},
		"contains":     {Function: define(cty.Bool, stdlib.ContainsFunc.Call, cty.DynamicPseudoType, cty.DynamicPseudoType), direct: contains},
		"distinct":     {Function: stdlib.DistinctFunc, direct: distinct},
		"element":      {Function: stdlib.ElementFunc},
		"flatten":      {Function: stdlib.FlattenFunc},
		"index":        {Function: define(cty.Number, index, cty.DynamicPseudoType, cty.DynamicPseudoType)},
		"keys":         {Function: stdlib.KeysFunc},
		"length":       directly(length, nil, function.Parameter{Type: cty.DynamicPseudoType, AllowUnknown: true}),
		"lookup": directly(
			lookup,
			&function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true},
			known(cty.DynamicPseudoType),
			known(cty.String),
		),
		"matchkeys":       directly(matchKeys, nil, known(anyList), known(anyList), known(anyList)).giving(anyList),
		"merge":           {Function: stdlib.MergeFunc},
		"one":             {Function: define(cty.DynamicPseudoType, one, cty.DynamicPseudoType)},
		"range":           {Function: stdlib.RangeFunc},
		"reverse":         {Function: stdlib.ReverseListFunc},
		"setintersection": {Function: stdlib.SetIntersectionFunc},
		"setproduct":      {Function: stdlib.SetProductFunc, check: checkProductSize},
		"setsubtract":     {Function: stdlib.SetSubtractFunc},
		"setunion":        {Function: stdlib.SetUnionFunc},
		"slice":           {Function: stdlib.SliceFunc},
		"sort":            {Function: stdlib.SortFunc},
		"transpose":       {Function: define(listsByName, transpose, listsByName)},
		"values":          {Function: stdlib.ValuesFunc},
		"zipmap":          {Function: stdlib.ZipmapFunc},

		// Conversion
		"tobool":   conversion(cty.Bool),
		"tolist":   conversion(anyList),
		"tomap":    conversion(cty.Map(cty.DynamicPseudoType)),
		"tonumber": conversion(cty.Number),
		"toset":    conversion(cty.Set(cty.DynamicPseudoType)),
		"tostring": conversion(cty.String),

		// Encodings
		"base64decode":     {Function: define(cty.String, base64Decode, cty.String)},
		"base64encode":     {Function: encoding.Base64EncodeFunc, neverNull: cty.String},
		"base64gunzip":     {Function: function.New(Base64Gunzip)},
		"base64gzip":       {Function: define(cty.String, base64Gzip, cty.String)},
		"csvdecode":        {Function: stdlib.CSVDecodeFunc, explain: explainCSV},
		"jsondecode":       {Function: stdlib.JSONDecodeFunc, check: checkJSON, explain: explainJSON},
		"jsonencode":       {Function: stdlib.JSONEncodeFunc},
		"textdecodebase64": {Function: define(cty.String, textDecodeBase64, cty.String, cty.String)},
		"textencodebase64": {Function: define(cty.String, textEncodeBase64, cty.String, cty.String)},
		"urldecode":        {Function: function.New(URLDecode)},
		"urlencode":        {Function: encoding.URLEncodeFunc, neverNull: cty.String},
		"yamldecode":       {Function: ctyyaml.YAMLDecodeFunc, check: checkYAML, explain: explainYAML},
		"yamlencode":       {Function: ctyyaml.YAMLEncodeFunc},

		// Dates
		"formatdate": {Function: stdlib.FormatDateFunc, explain: explainFormatDate},
		"timeadd":    {Function: stdlib.TimeAddFunc, explain: says("it takes " + aTimestamp + ", and a duration such as 1h30m")},
		"timecmp":    {Function: define(cty.Number, timeCmp, cty.String, cty.String)},

		// Hashes and keys
		"base64sha256": {Function: base64Hash(sha256.New)},
		"base64sha512": {Function: base64Hash(sha512.New)},
		"md5":          {Function: crypto.Md5Func, neverNull: cty.String},
		"rsadecrypt":   {Function: define(cty.String, rsaDecrypt, cty.String, cty.String)},
		"sha1":         {Function: crypto.Sha1Func, neverNull: cty.String},
		"sha256":       {Function: crypto.Sha256Func, neverNull: cty.String},
		"sha512":       {Function: crypto.Sha512Func, neverNull: cty.String},
		"uuidv5": {Function: uuid.V5Func, neverNull: cty.String,
			explain: says("the namespace must be dns, url, oid, x500 or a UUID")},

		// Networks
		"cidrcontains": {Function: function.New(CIDRContains)},
		"cidrhost":     {Function: define(cty.String, cidrHost, cty.String, cty.Number)},
		"cidrnetmask":  {Function: define(cty.String, cidrNetmask, cty.String)},
		"cidrsubnet":   {Function: define(cty.String, cidrSubnet, cty.String, cty.Number, cty.Number)},
		"cidrsubnets":  {Function: cidrSubnetsFunction()},
	}
})
