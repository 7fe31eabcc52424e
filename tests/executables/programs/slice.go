package main

import (
	"os"
	"strings"
)

type list struct{ items []string }

func (l *list) last() string { return l.items[len(l.items)-1] }

func pad(count int) string { return strings.Repeat(" ", count) }

func main() {
	switch os.Args[1] {
	case "last":
		println((&list{}).last())
	case "pad":
		println(pad(-len(os.Args)))
	}
	os.Exit(2)
}
