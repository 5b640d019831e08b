package mdgpu

import (
	goflag "flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"warpscope/sim/md"
)

var update = goflag.Bool("update", false, "rewrite kernels/md_layout.cuh")

func TestLayoutHeaderIsCurrent(t *testing.T) {
	const path = "../../kernels/md_layout.cuh"
	want := layoutHeader(t)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("%s is out of date (%v); run this test with -update", path, err)
	}
}

func TestLayoutNumbersMatchTheModel(t *testing.T) {
	if sumKinetic != int(md.TermCount) || sumCoulomb != int(md.TermCoulomb) || sumBorn != int(md.TermBorn) ||
		ljCharmmForceSwitch != int(md.LJCharmmForceSwitch) || ljForceSwitch != int(md.LJForceSwitch) ||
		shiftFade != md.ShiftFade || switchFade != md.SwitchFade ||
		thermostatNoseHoover != md.NoseHoover || thermostatNoseHooverChain != md.NoseHooverChain ||
		thermostatMeanRescale != md.MeanRescale || maxChainLength != md.MaxChainLength ||
		barostatParrinelloRahman != md.ParrinelloRahman || barostatLangevinPiston != md.LangevinPiston ||
		geometryAngle != md.Angle || geometryDeviation != md.GeometryCount-1 ||
		componentCoulomb != md.ComponentCoulomb || componentLJ != md.ComponentLJ ||
		componentBonded != md.ComponentBonded || componentRestraint != md.ComponentRestraint ||
		componentCount != md.ComponentCount ||
		siteFramed != md.SiteFramed || siteBisected != md.SiteKindCount-1 ||
		maxGroups != md.MaxTemperatureGroups || md.MaxAtoms > 9<<slotBits/10 {
		t.Fatal("layout.go and package md number things differently")
	}
}

func TestEveryFormFitsABondedTerm(t *testing.T) {
	var term bondedTerm
	for _, row := range md.Forms {
		if row.Atoms > len(term.atoms) || len(row.Parameters) > len(term.parameters) || row.Term > md.TermRestraint {
			t.Errorf("%s does not", row.Name)
		}
	}
}

// layoutHeader translates layout.go's constants and structs, with their comments, into C++.
func layoutHeader(t *testing.T) string {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "layout.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	// The constants resolve although the imports and the other files' types do not.
	constants, _ := (&types.Config{Error: func(error) {}}).Check("mdgpu", files, []*ast.File{file}, nil)

	header := &headerWriter{structs: map[string]*ast.GenDecl{}}
	header.WriteString("// Generated from gpu/mdgpu/layout.go. Do not edit.\n#pragma once\n#include <stddef.h>\n")
	header.WriteString("#include <stdint.h>\n\n// Go knows nothing of alignas, so its arrays would be shorter.\n")
	header.WriteString("#define NO_TAIL_PADDING(T, last) ")
	header.WriteString("static_assert(offsetof(T, last) + sizeof(T::last) == sizeof(T))\n")
	header.WriteString("\n// The kind of bondedTerm of each row of md.Forms.\n")
	for form, row := range md.Forms {
		var name string
		for word := range strings.SplitSeq(row.Name, "-") {
			name += title(word)
		}
		fmt.Fprintf(header, "constexpr int kKind%s = %d;\n", name, kindOf(md.Form(form)))
	}
	var names []string
	for _, declaration := range file.Decls {
		switch declaration := declaration.(*ast.GenDecl); declaration.Tok {
		case token.CONST:
			header.WriteString("\n" + comment(declaration.Doc, ""))
			for _, spec := range declaration.Specs {
				spec := spec.(*ast.ValueSpec)
				value := constants.Scope().Lookup(spec.Names[0].Name).(*types.Const).Val()
				name := title(spec.Names[0].Name)
				fmt.Fprintf(header, "constexpr int k%s = %s;%s\n", name, value, trailing(spec.Comment))
			}
		case token.TYPE:
			name := declaration.Specs[0].(*ast.TypeSpec).Name.Name
			names = append(names, name)
			header.structs[name] = declaration
		default:
		}
	}
	for _, name := range names {
		header.writeStruct(name)
	}
	return header.String()
}

type headerWriter struct {
	strings.Builder
	structs map[string]*ast.GenDecl // nil once written
}

// writeStruct writes the structs that one uses before it, as C++ needs.
func (h *headerWriter) writeStruct(name string) {
	declaration := h.structs[name]
	if declaration == nil {
		return
	}
	h.structs[name] = nil
	var body, alignment, lastField string
	for _, field := range declaration.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType).Fields.List {
		element, bounds := h.typeOf(field.Type)
		var lines []string
		for _, name := range field.Names {
			lines = append(lines, fmt.Sprintf("  %s %s%s;", element, snake(name.Name), bounds))
			lastField = snake(name.Name)
		}
		body += comment(field.Doc, "  ") + commented(lines, field.Comment)
	}
	if declaration.Doc != nil {
		lastLine := declaration.Doc.List[len(declaration.Doc.List)-1].Text
		if bytes, ok := strings.CutPrefix(lastLine, "//layout:align "); ok {
			alignment = "alignas(" + bytes + ") "
		}
	}
	fmt.Fprintf(h, "\n%sstruct %s%s {\n%s};\n", comment(declaration.Doc, ""), alignment, title(name), body)
	if alignment != "" {
		fmt.Fprintf(h, "NO_TAIL_PADDING(%s, %s);\n", title(name), lastField)
	}
}

func (h *headerWriter) typeOf(expression ast.Expr) (element, bounds string) {
	switch expression := expression.(type) {
	case *ast.ArrayType:
		element, bounds = h.typeOf(expression.Elt)
		length := regexp.MustCompile(`[a-z]\w*`).ReplaceAllStringFunc(types.ExprString(expression.Len),
			func(name string) string { return "k" + title(name) })
		return element, "[" + length + "]" + bounds
	case *ast.IndexExpr:
		element, _ = h.typeOf(expression.Index)
		return element + "*", ""
	}
	name := types.ExprString(expression)
	if _, isStruct := h.structs[name]; isStruct {
		h.writeStruct(name)
		return title(name), ""
	}
	switch {
	case name == "float32":
		return "float", ""
	case name == "float64":
		return "double", ""
	case slices.Contains([]string{"8", "16", "32", "64"}, strings.TrimLeft(name, "uint")):
		return name + "_t", ""
	}
	return name, ""
}

func title(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func snake(name string) string {
	return strings.ToLower(regexp.MustCompile(`([a-z0-9])([A-Z])`).ReplaceAllString(name, "${1}_$2"))
}

func comment(group *ast.CommentGroup, indent string) (text string) {
	for line := range strings.Lines(group.Text()) {
		text += indent + "// " + line
	}
	return text
}

// commented ends a field's line with its comment. One that several fields share, or that would not fit, goes above.
func commented(lines []string, group *ast.CommentGroup) string {
	const columnLimit = 120
	if line := lines[0] + trailing(group); len(lines) == 1 && utf8.RuneCountInString(line) <= columnLimit {
		return line + "\n"
	}
	return comment(group, "  ") + strings.Join(lines, "\n") + "\n"
}

func trailing(group *ast.CommentGroup) string { return strings.TrimSuffix(comment(group, "  "), "\n") }
