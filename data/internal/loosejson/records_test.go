package loosejson

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"examen/data/textfile"
)

func TestLinesEndInAnyWayAndAtAnyRead(t *testing.T) {
	long := strings.Repeat("x", 4095)
	text := "a\r\n" + long + "\r\n\nb\rc\r\r" + long + long + "\nd\r"
	want := fmt.Sprint([]int{1, 1, 2, 4095, 4, 1, 5, 1, 7, 8190, 8, 1})
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		var got []int
		err := Records("f", r, func(raw []byte, at Place) error {
			got = append(got, at.Number, len(raw))
			return nil
		})
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%v, %v; want %s", got, err, want)
		}
	}
}

func TestAnUnfinishedLineIsSearchedOnce(t *testing.T) {
	splitter, data := new(lineSplitter), []byte(strings.Repeat("x", 10_000))
	_, _, _ = splitter.split(data[:9000], false)
	data[10] = '\n' // which only a second search would find
	if advance, _, _ := splitter.split(data, false); advance != 0 {
		t.Errorf("the search began again, and ended at %d", advance)
	}
}

func BenchmarkOneLine(b *testing.B) {
	for _, mb := range []int{1, 8, 32} {
		line := `{"text": "` + strings.Repeat("x", mb<<20) + `"}`
		b.Run(fmt.Sprint(mb, "MB"), func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				if err := Records("f", textfile.NewReader(strings.NewReader(line)), func([]byte, Place) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
