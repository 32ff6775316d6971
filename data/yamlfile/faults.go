package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"examen/data/record"
)

const mostFaults = 40

type fault struct {
	line    int
	ofShape bool
	error
}

// Faultf notes a fault at a path, as Errorf takes it.
func (d *Document) Faultf(path, format string, args ...any) {
	if len(d.faults) > mostFaults {
		return
	}
	node := d.nodeAt(path)
	// A value of the wrong shape was left out, and its absence is no second fault.
	follows := func(f fault) bool { return f.ofShape && f.line == lineOf(node) }
	if !slices.ContainsFunc(d.faults, follows) {
		d.note(node, false, format, args...)
	}
}

// Expect is Faultf for when something does not hold.
func (d *Document) Expect(holds bool, path, format string, args ...any) {
	if !holds {
		d.Faultf(path, format, args...)
	}
}

// Require expects the text at a path not to be blank.
func (d *Document) Require(path, text string) {
	d.Expect(strings.TrimSpace(text) != "", path, "%s is missing", path)
}

func (d *Document) note(node ast.Node, ofShape bool, format string, args ...any) {
	err := d.errorAt(node, format, args...)
	isNoted := slices.ContainsFunc(d.faults, func(f fault) bool { return f.Error() == err.Error() })
	if len(d.faults) <= mostFaults && !isNoted {
		d.faults = append(d.faults, fault{lineOf(node), ofShape, err})
	}
}

// Err has every fault that has been noted, one a line, in the file's order.
func (d *Document) Err() error {
	var all []error
	byLine := func(a, b fault) int { return a.line - b.line }
	for _, f := range slices.SortedStableFunc(slices.Values(d.faults), byLine) {
		all = append(all, f.error)
	}
	if len(all) > mostFaults {
		all[mostFaults] = record.InputErrorf("%s: and more", d.name)
	}
	return errors.Join(all...)
}

// Key is the path to a key that may hold dots, such as a file's name.
func Key(path, key string) string { return fmt.Sprintf("%s.'%s'", path, key) }

// InOrder sorts the keys at a path as the file has them.
func (d *Document) InOrder(path string, keys []string) []string {
	offset := func(key string) int { return d.nodeAt(Key(path, key)).GetToken().Position.Offset }
	byOffset := func(a, b string) int { return cmp.Or(offset(a)-offset(b), strings.Compare(a, b)) }
	return slices.SortedFunc(slices.Values(keys), byOffset)
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }
