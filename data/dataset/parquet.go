package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// notText stands in a cell for bytes such as an image's.
const notText = "[not text]"

// parquetTable makes one table of one Parquet file or of several.
type parquetTable struct {
	objects
	vet  func(path, text string) error
	room int // for text; a dictionary can repeat a long one in every row
}

func newParquetTable(vet func(path, text string) error) *parquetTable {
	p := &parquetTable{newObjects(), vet, MaxMB << 20}
	p.binary, p.classes = map[string]bool{}, map[string][]string{}
	return p
}

func (p *parquetTable) addFile(path string, raw []byte) (err error) {
	if !bytes.HasPrefix(raw, []byte(parquetMagic)) {
		return record.InputErrorf("%s: not a Parquet file; "+
			"if Git LFS left a pointer in its place, download the file itself", path)
	}
	defer func() {
		cause := recover()
		if cause != nil { // the library panics on some damage
			err = errDamaged(path, fmt.Errorf("%v", cause))
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(raw), int64(len(raw)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return errDamaged(path, err)
	}
	if err := cmp.Or(checkStatedSize(file), p.addColumns(file)); err != nil {
		return record.InputErrorf("%s: %w", path, err)
	}
	first := len(p.rows)
	text, err := p.addRows(path, file)
	if err := cmp.Or(p.vet(path, text), err); err != nil {
		return err
	}
	return p.nameClasses(p.rows[first:], classesOf(file))
}

func (p *parquetTable) addColumns(file *parquet.File) error {
	earlier := slices.Sorted(maps.Keys(p.spellings))
	var own []string
	for _, f := range file.Schema().Fields() {
		p.column(f.Name())
		own = append(own, f.Name())
	}
	slices.Sort(own)
	if len(earlier) > 0 && !slices.Equal(own, earlier) {
		return fmt.Errorf("its columns are %.30q, and those of the shards before it are %.30q", own, earlier)
	}
	return nil
}

func errDamaged(path string, cause error) error {
	return record.InputErrorf("%s: the Parquet file is damaged or cut short (%.200s); download it again", path, cause)
}

var errTooLargeUnpacked = fmt.Errorf("unpacked, it is larger than the limit of %d MB", MaxMB)

// checkStatedSize refuses, before anything is unpacked, a file that says it is past a limit.
func checkStatedSize(file *parquet.File) error {
	var size, values float64 // which cannot overflow
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			size += float64(column.MetaData.TotalUncompressedSize)
			values += float64(column.MetaData.NumValues)
		}
	}
	switch {
	case file.NumRows() > MaxItems:
		return errTooManyItems
	case len(file.Schema().Columns()) > maxColumns:
		return errTooManyColumns
	case values > maxCells:
		return errTooManyCells
	case size > MaxMB<<20:
		return errTooLargeUnpacked
	}
	return nil
}

// addRows also gives all the text that it has read.
func (p *parquetTable) addRows(path string, file *parquet.File) (string, error) {
	reader := parquet.NewGenericReader[any](file)
	defer reader.Close()
	var text strings.Builder
	rows := make([]parquet.Row, 1)
	for at := (loosejson.Place{Path: path, Unit: "row", Number: 1}); ; at.Number++ {
		count, err := reader.ReadRows(rows)
		if err != nil && !errors.Is(err, io.EOF) {
			return "", errDamaged(path, err)
		}
		if count == 0 {
			return text.String(), nil
		}
		p.keepText(file.Schema(), rows[0])
		if p.room < 0 {
			return "", record.InputErrorf("%s: %w", path, errTooLargeUnpacked)
		}
		object, err := asJSON(file.Schema(), rows[0])
		if err != nil {
			return "", errDamaged(path, err)
		}
		text.Write(object)
		if err := p.addObject(gjson.ParseBytes(object), at); err != nil {
			return "", err
		}
	}
}

// keepText measures a row's text, and puts notText in place of its other bytes.
func (p *parquetTable) keepText(schema *parquet.Schema, r parquet.Row) {
	for i, value := range r {
		switch {
		case value.Kind() != parquet.ByteArray:
		case utf8.Valid(value.ByteArray()):
			p.room -= len(value.ByteArray())
		default:
			p.binary[p.column(schema.Columns()[value.Column()][0])] = true
			marker := parquet.ByteArrayValue([]byte(notText))
			r[i] = marker.Level(value.RepetitionLevel(), value.DefinitionLevel(), value.Column())
		}
	}
}

// parquetAsJSON writes bytes as the text that they are, and pandas' NaN as the gap that it means.
var parquetAsJSON = json.JoinOptions(json.Deterministic(true), json.WithMarshalers(json.JoinMarshalers(
	json.MarshalToFunc(func(out *jsontext.Encoder, text []byte) error {
		return out.WriteToken(jsontext.String(string(text)))
	}),
	json.MarshalToFunc(func(out *jsontext.Encoder, number float64) error { return writeFloat(out, number, 64) }),
	json.MarshalToFunc(func(out *jsontext.Encoder, number float32) error {
		return writeFloat(out, float64(number), 32)
	}),
)))

func writeFloat(out *jsontext.Encoder, number float64, bits int) error {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return out.WriteToken(jsontext.Null)
	}
	return out.WriteValue(strconv.AppendFloat(nil, number, 'f', -1, bits))
}

func asJSON(schema *parquet.Schema, r parquet.Row) ([]byte, error) {
	var value any
	if err := schema.Reconstruct(&value, r); err != nil {
		return nil, err
	}
	return json.Marshal(value, parquetAsJSON)
}
