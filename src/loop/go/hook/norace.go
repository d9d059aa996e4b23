//go:build !race
// +build !race

package hook

func raceDisable() {}
func raceEnable()  {}
