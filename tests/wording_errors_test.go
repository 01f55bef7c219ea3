package tests

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/text"
)

const errorCatalogue = "../domain/text/pt/errors"

// untranslated are the packages whose errors no person reads through text.Translate: only a model or a program
// meets them, they are worded with text.T, or they go into a report for the developers.
var untranslated = regexp.MustCompile(`^wamcp/cmd/wamcp(/internal/(mcp|web/oauth|web/local|admin/livecheck|cli)(/.*)?)?$|/sandbox$`)

func TestTheCatalogueHasEveryError(t *testing.T) {
	t.Parallel()
	translations := readCatalogue(t, errorCatalogue)
	composed := slices.Collect(maps.Keys(readCatalogueFile(t, errorCatalogue+"/composed.toml")))
	for _, s := range stringsOfType(t, "") {
		english := strings.TrimSpace(s.value)
		if !s.isSaid || untranslated.MatchString(s.pkg) || !strings.Contains(strings.Trim(ownWords(english), " .:;"), " ") {
			continue
		}
		_, found := translations[english]
		if !found && !slices.ContainsFunc(composed, func(key string) bool { return strings.Contains(key, english) }) {
			t.Errorf("%s: add a line to a file in domain/text/pt/errors:\n%q = \"…\"", s.at, english)
		}
	}
}

func TestTheCatalogueHasNoErrorThatNothingSays(t *testing.T) {
	t.Parallel()
	written := map[string]bool{}
	for _, s := range stringsOfType(t, "") {
		written[strings.TrimSpace(s.value)] = true
	}
	foreign := readCatalogueFile(t, errorCatalogue+"/system.toml")
	composed := readCatalogueFile(t, errorCatalogue+"/composed.toml")
	for key := range readCatalogue(t, errorCatalogue) {
		_, isForeign := foreign[key]
		_, isComposed := composed[key]
		if !written[key] && !isForeign && (!isComposed || !isMadeFromOneOf(key, written)) {
			t.Errorf("nothing says %q", key)
		}
	}
}

// isMadeFromOneOf reports whether a string of the source supplies half or more of a key's own words.
func isMadeFromOneOf(key string, written map[string]bool) bool {
	plain := strings.NewReplacer("_", " ").Replace
	key = plain(strings.ToLower(key))
	for source := range written {
		words := formatVerb.Split(plain(strings.ToLower(source)), -1)
		if 2*len(ownWords(source)) >= len(ownWords(key)) && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(key, w) }) {
			return true
		}
	}
	return false
}

func ownWords(format string) string { return formatVerb.ReplaceAllString(format, "") }

func TestTheCatalogueGivesEachErrorItsOwnTranslation(t *testing.T) {
	t.Parallel()
	// A translation may take any text with %s, to keep it, or with %v, to translate it.
	asText := strings.NewReplacer("v", "s", "w", "s")
	for english, translation := range readCatalogue(t, errorCatalogue) {
		if !maps.EqualFunc(verbsOf(english), verbsOf(translation), func(a, b string) bool { return asText.Replace(a) == asText.Replace(b) }) {
			t.Errorf("%q and %q take different arguments", english, translation)
			continue
		}
		said := withSamples(english)
		if got, want := text.Translate(domain.Portuguese, said), withSamples(translation); got != want {
			t.Errorf("%q\n got %q\nwant %q", said, got, want)
		}
	}
}

// withSamples fills a format with invented arguments, which differ by their numbers.
func withSamples(format string) string {
	var args []any
	verbs := verbsOf(format)
	for n := 1; n <= len(verbs); n++ {
		switch verbs[n] {
		case "d", "f", "g":
			args = append(args, 40+n)
		case "q":
			args = append(args, fmt.Sprintf(`Sr. "Zé": no. %d`, n))
		default:
			args = append(args, fmt.Sprintf("Conceição%d", n))
		}
	}
	format = regexp.MustCompile(`%[0-9.]*(\[\d+\])?[fg]`).ReplaceAllString(format, "%${1}d")
	return fmt.Sprintf(strings.ReplaceAll(format, "%w", "%s"), args...)
}

// saidBy returns the expressions in node that give an error or a hint its words.
func saidBy(node ast.Node, info *types.Info) (words []ast.Expr) {
	isHint := func(expr ast.Expr) bool {
		name := types.ExprString(expr)
		return name == "Hint" || strings.HasSuffix(name, ".Hint")
	}
	switch node := node.(type) {
	case *ast.KeyValueExpr:
		if isHint(node.Key) {
			return []ast.Expr{node.Value}
		}
	case *ast.AssignStmt:
		if isHint(node.Lhs[0]) {
			return node.Rhs
		}
	case *ast.CallExpr:
		function, isFunction := info.Types[node.Fun].Type.(*types.Signature)
		if !isFunction || function.Results().Len() != 1 {
			return nil
		}
		result := function.Results().At(0).Type().String()
		isOurs := types.ExprString(node.Fun) != "fmt.Errorf"
		for i, arg := range node.Args[:min(len(node.Args), function.Params().Len())] {
			param := function.Params().At(i)
			isFormat := result == "error" && isOurs && (param.Name() == "format" || param.Name() == "advice")
			if param.Type().String() == "string" && (isFormat || result == "*wamcp/domain.Error") {
				words = append(words, arg)
			}
		}
	}
	return words
}

// sumAsFormat writes a sum of strings that is not constant as the format that would print the same.
func sumAsFormat(expr ast.Expr, info *types.Info) (format string, isSum bool) {
	typed := info.Types[expr]
	if typed.Value != nil && typed.Value.Kind() == constant.String {
		return constant.StringVal(typed.Value), false
	}
	sum, isSum := expr.(*ast.BinaryExpr)
	if !isSum || sum.Op != token.ADD || typed.Type.String() != "string" {
		return "%s", false
	}
	left, _ := sumAsFormat(sum.X, info)
	right, _ := sumAsFormat(sum.Y, info)
	return left + right, true
}
