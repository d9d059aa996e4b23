//go:build go1.21 && !race

package hook

func raceDisable() {}
func raceEnable()  {}
