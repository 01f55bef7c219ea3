package tests

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// sourceString is a constant string in the product's source.
type sourceString struct {
	value string
	// typeName is the full name of its type, such as "wamcp/domain/text.Message".
	typeName string
	pkg, at  string
	// isSaid marks the words of an error or a hint, which text.Translate must know.
	isSaid bool
}

type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

// productStrings type-checks the product, to find its strings by what they are used as.
var productStrings = sync.OnceValues(func() (found []sourceString, err error) {
	out, err := exec.Command("go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles", "../cmd/wamcp").Output()
	if err != nil {
		return nil, err
	}
	compiled := map[string]string{}
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })}
	// A package is listed after all that it imports.
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		compiled[p.ImportPath] = p.Export
		if strings.HasPrefix(p.ImportPath, "wamcp/") {
			more, err := stringsOf(p, fset, &config)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
	}
	return found, nil
})

func stringsOf(p listedPackage, fset *token.FileSet, config *types.Config) (found []sourceString, err error) {
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if _, err := config.Check(p.ImportPath, fset, files, info); err != nil {
		return nil, err
	}
	said := map[ast.Expr]bool{}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			for _, words := range saidBy(node, info) {
				said[words] = true
			}
			expr, _ := node.(ast.Expr)
			typed := info.Types[expr]
			at := func() string { return fset.Position(node.Pos()).String() }
			if format, isSum := sumAsFormat(expr, info); isSum {
				found = append(found, sourceString{value: format, typeName: "string", pkg: p.ImportPath, at: at()})
			}
			if typed.Value == nil || typed.Value.Kind() != constant.String {
				return true
			}
			found = append(found, sourceString{constant.StringVal(typed.Value), typed.Type.String(), p.ImportPath, at(), said[expr]})
			return false // the parts of a sum are not strings of their own
		})
	}
	return found, nil
}

// stringsOfType returns the product's strings of one type, or all of them for "".
func stringsOfType(t *testing.T, typeName string) (found []sourceString) {
	all, err := productStrings()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range all {
		if s.value != "" && (typeName == "" || s.typeName == typeName) {
			found = append(found, s)
		}
	}
	if len(found) == 0 {
		t.Fatalf("the source has no string of type %s", typeName)
	}
	return found
}
