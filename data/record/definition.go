package record

import (
	"crypto/sha256"
	"fmt"
)

// lineage is a flag, the flag that it is among, and so on, as far as the design defines them.
func (d *Design) lineage(name string) (specs []*FlagSpec) {
	// An imported design may hold a circle.
	for spec := d.Flag(name); spec != nil && len(specs) < len(d.Flags); spec = d.Flag(spec.Among) {
		specs = append(specs, spec)
	}
	return specs
}

// RestsOn reports whether a flag is another, or is among it, however indirectly.
func (d *Design) RestsOn(name, other string) bool {
	for _, spec := range d.lineage(name) {
		if among, _ := SplitClass(spec.Among); spec.Name == other || among == other {
			return true
		}
	}
	return false
}

// Digest stands for all that a flag's answers depend on, but for who reads it.
// Readings keep it, so a change to how it is made has every judged flag paid for again.
func (d *Design) Digest(name string) string {
	hash := sha256.New()
	for _, f := range d.lineage(name) {
		if f.Kind == AkrasiaFlag { // akrasia means the same, with or without a judge
			break
		}
		asked := []string{string(f.Kind), f.Text, string(f.In), f.Match, f.Among, f.Definition}
		fmt.Fprintf(hash, "%q%q%q", asked, f.Classes, f.Examples)
		if f.WithSystem {
			fmt.Fprint(hash, "system")
		}
		if f.Turn > 0 || f.Not {
			fmt.Fprint(hash, f.Turn, f.Not)
		}
		if f.Range != nil {
			fmt.Fprintf(hash, "%g %g", f.Range.Low, f.Range.High)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Outdates lists the readers of an earlier design's flags that this one defines differently.
func (d *Design) Outdates(earlier *Design) (readers []Reader) {
	for _, spec := range earlier.Flags {
		if d.Digest(spec.Name) == earlier.Digest(spec.Name) {
			continue
		}
		for _, name := range spec.Names() {
			readers = append(readers, Reader{Flag: name, By: ByRules}, Reader{Flag: name, By: ByJudge})
		}
	}
	return readers
}

// RestingOn names a flag, and then those that are among it.
func (d *Design) RestingOn(name string) (names []string) {
	for _, spec := range d.Flags {
		if d.RestsOn(spec.Name, name) {
			names = append(names, spec.Name)
		}
	}
	return names
}
