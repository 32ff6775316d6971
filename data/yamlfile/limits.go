package yamlfile

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"examen/data/record"
)

// The limits on a YAML file.
const (
	MaxMB     = 1
	maxDepth  = 32
	maxValues = 50_000 // with aliases expanded
)

// checkSize runs before the parser, whose time grows faster than the nesting.
func (d *Document) checkSize(tokens token.Tokens) error {
	if len(tokens) > 3*maxValues {
		return record.InputErrorf("%s: more than the limit of %d values", d.name, maxValues)
	}
	brackets := 0
	var columns []int // where each open block begins
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if brackets > 0 {
				continue
			}
			column := t.Position.Column
			if t.Type == token.MappingValueType && t.Prev != nil {
				column = t.Prev.Position.Column
			}
			for len(columns) > 0 && columns[len(columns)-1] >= column {
				columns = columns[:len(columns)-1]
			}
			columns = append(columns, column)
		}
		if brackets+len(columns) > maxDepth {
			return record.InputErrorf("%s:%d: nested deeper than the limit of %d", d.name, t.Position.Line, maxDepth)
		}
	}
	return nil
}

// checkAliases refuses a small file that its aliases would make huge or endless.
func (d *Document) checkAliases() error {
	counter := &valueCounter{anchors: map[string]int{}}
	ast.Walk(counter, d.root)
	if counter.total > maxValues {
		return record.InputErrorf("%s: more than the limit of %d values, counting what aliases repeat",
			d.name, maxValues)
	}
	return nil
}

type valueCounter struct {
	total   int
	anchors map[string]int
}

func (c *valueCounter) Visit(node ast.Node) ast.Visitor {
	if c.total > maxValues {
		return nil
	}
	switch node := node.(type) {
	case *ast.AnchorNode:
		name, before := node.Name.String(), c.total
		c.anchors[name] = maxValues // an alias inside its own anchor never ends
		ast.Walk(c, node.Value)
		c.anchors[name] = c.total - before
		return nil
	case *ast.AliasNode:
		c.total += c.anchors[node.Value.String()]
	}
	c.total++
	return c
}
