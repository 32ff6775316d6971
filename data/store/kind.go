package store

import "examen/data/record"

// A run or a design that was stored without its kind shows it in other fields.

type runJSON struct {
	*record.Run
	Imported bool `json:"imported"`
}

type designJSON struct {
	*record.Design
	Imported bool `json:"imported"`
}

func decodeRun(sealed []byte) (*record.Run, error) {
	stored := runJSON{Run: &record.Run{}}
	err := fromJSON(sealed, &stored)
	switch {
	case stored.Imported:
		stored.Kind = record.ImportRun
	case stored.Forked != nil:
		stored.Kind = record.ForkRun
	case stored.Parent != "":
		stored.Kind = record.AblationRun
	}
	return stored.Run, err
}

func decodeDesign(packed []byte) (*record.Design, error) {
	stored := designJSON{Design: &record.Design{}}
	err := unpack(packed, &stored)
	if stored.Imported {
		stored.Kind = record.ImportRun
	} else if stored.Kind == record.StudyRun {
		stored.Kind = stored.KindToAsk()
	}
	return stored.Design, err
}
