package yamlfile

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// shapeCheck compares a document with a Go type. The decoder's strict mode will not do: it stops at
// one fault, speaks of Go, reads 2.5 as 2, and drops a tag, or a whole mapping that has a number for a key.
type shapeCheck struct {
	*Document
	anchors map[string]ast.Node
}

// fits notes each fault, and empties the values inside the node that have one.
func (s *shapeCheck) fits(node ast.Node, want reflect.Type, name string) bool {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if want.Kind() == reflect.Interface { // anything fits
		return true
	}
	switch node := node.(type) {
	case nil, *ast.NullNode:
		return true
	case *ast.AnchorNode:
		s.anchors[node.Name.String()] = node.Value
		return s.fits(node.Value, want, name)
	case *ast.AliasNode:
		return s.fits(s.anchors[node.Value.String()], want, name)
	case *ast.TagNode:
		if !strings.HasPrefix(node.Start.Value, "!!") { // the decoder would drop the word
			return s.refuse(node, "%s begins with !, which YAML takes for a tag; put the text in quotes", name)
		}
		return s.fits(node.Value, want, name)
	case *ast.MappingNode:
		if want.Kind() == reflect.Struct || want.Kind() == reflect.Map {
			s.checkEntries(node.Values, want)
			return true
		}
	case *ast.SequenceNode:
		if other, is := reflect.TypeAssert[ListForm](reflect.Zero(want)); is {
			want = other.AsList()
		}
		if want.Kind() == reflect.Slice {
			s.checkList(node.Values, want.Elem(), name)
			return true
		}
	default:
		if hasShortForm(want) || fitsScalar(node, want) {
			return true
		}
		return s.refuse(node, "%s must be %s, not %.40q", name, describe(want), node.GetToken().Value)
	}
	return s.refuse(node, "%s must be %s", name, describe(want))
}

// hasShortForm holds for a type that decodes itself, which can then be given as a single text.
func hasShortForm(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.InterfaceUnmarshaler]())
}

// asWritten keeps the spelling of a number or a truth value where text is wanted. The decoder would make 1.1 of 1.10.
func asWritten(node ast.Node, want reflect.Type) ast.Node {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	switch node := node.(type) {
	case *ast.AnchorNode:
		node.Value = asWritten(node.Value, want)
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
		if want.Kind() == reflect.String || hasShortForm(want) {
			return ast.String(node.GetToken())
		}
	}
	return node
}

func (s *shapeCheck) refuse(node ast.Node, format string, args ...any) bool {
	s.note(node, true, format, args...)
	return false
}

func (s *shapeCheck) checkList(values []ast.Node, want reflect.Type, name string) {
	for i, value := range values {
		if value.Type() == ast.NullType {
			s.refuse(value, "%s has an empty entry", name)
		} else if !s.fits(value, want, "each entry of "+name) {
			values[i] = ast.Null(value.GetToken())
		}
		values[i] = asWritten(values[i], want)
	}
}

func (s *shapeCheck) checkEntries(entries []*ast.MappingValueNode, want reflect.Type) {
	known := keysOf(want)
	for _, entry := range entries {
		key := entry.Key.GetToken().Value
		valueType, ok := known[key]
		switch {
		case entry.Key.IsMergeKey():
			valueType = want
			if entry.Value.Type() == ast.SequenceType {
				valueType = reflect.SliceOf(want)
			}
		case want.Kind() == reflect.Map:
			valueType = want.Elem()
		case !ok:
			key = s.refuseKey(entry, known, entries)
			valueType = known[key]
		}
		if valueType == nil {
			continue
		}
		if !s.fits(entry.Value, valueType, key) {
			entry.Value = ast.Null(entry.Value.GetToken())
		}
		entry.Value = asWritten(entry.Value, valueType)
	}
}

// refuseKey renames a mistyped key to the one that was meant, if any, which then is not missing too.
func (s *shapeCheck) refuseKey(
	entry *ast.MappingValueNode, known map[string]reflect.Type, entries []*ast.MappingValueNode,
) (meant string) {
	written, names := entry.Key.GetToken().Value, slices.Sorted(maps.Keys(known))
	s.refuse(entry.Key, "unknown key %q%s", written, Suggest(written, names))
	meant = Nearest(written, names)
	key, isText := entry.Key.(*ast.StringNode)
	isMeant := func(other *ast.MappingValueNode) bool { return other.Key.GetToken().Value == meant }
	if !isText || meant == "" || slices.ContainsFunc(entries, isMeant) {
		return ""
	}
	key.Value, key.Token.Value = meant, meant
	return meant
}

// ListForm is a struct that can also be written as a list of some type.
type ListForm interface{ AsList() reflect.Type }

// TextKeys is an inline map that takes only some keys, each with a text.
type TextKeys interface{ Keys() []string }

func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	if listed, ok := reflect.TypeAssert[TextKeys](reflect.Zero(t)); ok {
		for _, key := range listed.Keys() {
			keys[key] = reflect.TypeFor[string]()
		}
	}
	if t.Kind() != reflect.Struct {
		return keys
	}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline"):
			maps.Copy(keys, keysOf(field.Type))
		case name != "" && name != "-":
			keys[name] = field.Type
		}
	}
	return keys
}

func fitsScalar(node ast.Node, want reflect.Type) bool {
	if want.Kind() == reflect.Slice || want.Kind() == reflect.Struct || want.Kind() == reflect.Map {
		return false
	}
	value := reflect.New(want)
	// The decoder would round 2.5 down without a word.
	text := node.GetToken().Value
	number, _ := strconv.ParseFloat(text, 64)
	wantsWhole := value.Elem().CanInt() || value.Elem().CanUint()
	if wantsWhole && (strings.Contains(text, ".") || number != math.Trunc(number)) {
		return false
	}
	return yaml.NodeToValue(node, value.Interface()) == nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "a list, such as [a, b]"
	case reflect.Struct, reflect.Map:
		return "keys with values"
	case reflect.String:
		return "text (put it in quotes if it holds a colon or begins with a bracket)"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Uint, reflect.Uint64:
		return "a whole number, 0 or more"
	}
	return "a whole number"
}
