package results

import "examen/data/record"

// OutdatedFlags lists the flags that were made from a label whose definition has since changed.
func OutdatedFlags(design *record.Design, book record.Codebook) (names []string) {
	for _, spec := range design.Flags {
		label := book.Find(spec.Text)
		if spec.Kind == record.TagFlag && label != nil && label.Definition != spec.Definition {
			names = append(names, spec.Name)
		}
	}
	return names
}
