// Package yamlfile decodes the YAML that users write. Decoding is strict, and
// every error names the file and the line.
package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"examen/data/record"
)

// Document is a decoded file, kept so that later checks can name a line.
type Document struct {
	name   string
	root   ast.Node
	faults []fault
}

// Decode fills target, a pointer to a struct with yaml tags. name is the file's
// name, for errors.
func Decode(name, text string, target any) (*Document, error) {
	doc, err := Read(name, text, target)
	if err != nil {
		return nil, err
	}
	return doc, doc.Err()
}

// Read is Decode for those who have more to check. It leaves out each value of the
// wrong shape, and notes that as a fault of the document.
func Read(name, text string, target any) (_ *Document, err error) {
	doc := &Document{name: name}
	defer func() {
		if recover() != nil { // the library panics on some malformed tags and anchors
			err = record.InputErrorf("%s: not valid YAML; put quotes round any text that begins with !, & or *", name)
		}
	}()
	if len(text) > MaxMB<<20 {
		return nil, record.InputErrorf("%s: larger than the limit of %d MB", name, MaxMB)
	}
	tokens := lexer.Tokenize(text)
	if err := doc.checkSize(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, doc.explain(err)
	}
	for _, part := range file.Docs {
		if _, directive := part.Body.(*ast.DirectiveNode); part.Body == nil || directive {
			continue
		}
		if doc.root != nil {
			return nil, doc.errorAt(part.Body, "a second YAML document begins here; a file holds one")
		}
		doc.root = part.Body
	}
	if doc.root == nil {
		return nil, record.InputErrorf("%s: the file is empty", name)
	}
	if err := doc.checkAliases(); err != nil {
		return nil, err
	}
	if !(&shapeCheck{doc, map[string]ast.Node{}}).fits(doc.root, reflect.TypeOf(target), "the file") {
		return nil, doc.Err()
	}
	// The parser has refused true duplicates; what is left overrides a merged key.
	if err := yaml.NodeToValue(doc.root, target, yaml.AllowDuplicateMapKey()); err != nil {
		return nil, cmp.Or(doc.Err(), doc.explain(err))
	}
	return doc, nil
}

// Errorf is an input error at a path such as "conditions[1].framing", or at as
// much of the path as the file has.
func (d *Document) Errorf(path, format string, args ...any) error {
	return d.errorAt(d.nodeAt(path), format, args...)
}

func (d *Document) nodeAt(path string) ast.Node {
	for ; path != ""; path = path[:max(0, strings.LastIndexAny(path, ".["))] {
		if query, err := yaml.PathString("$." + path); err == nil {
			if found, err := query.FilterNode(d.root); err == nil && found != nil {
				return found
			}
		}
	}
	return d.root
}

// ShortOrLong decodes a value that may be given as a single text.
func ShortOrLong(decode func(any) error, short *string, long any) error {
	if decode(short) == nil {
		return nil
	}
	return decode(long)
}

// Strings is a list, which may be given as a single text.
type Strings []string

// UnmarshalYAML takes a single text as a list of one.
func (s *Strings) UnmarshalYAML(decode func(any) error) error {
	*s = Strings{""}
	return ShortOrLong(decode, &(*s)[0], (*[]string)(s))
}

func (d *Document) errorAt(node ast.Node, format string, args ...any) error {
	return record.InputErrorf("%s:%d: %w", d.name, lineOf(node), fmt.Errorf(format, args...))
}

func (d *Document) explain(err error) error {
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return record.InputErrorf("%s:%d: %s", d.name, located.GetToken().Position.Line, located.GetMessage())
	}
	return record.InputErrorf("%s: %w", d.name, err)
}
