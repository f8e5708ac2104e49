// Bench measures jfrkit against the JDK and grafana/jfr-parser.
// Its jobs use only the public API. docs/benchmarks.md has the method and the figures.
//
// Usage:
//
//	bench read phases|stacks FILE    do the job of java/JdkRead.java
//	bench read fields FILE           do the phases job through Event.Field
//	bench peer FILE                  do the stacks job with jfr-parser
//	bench write N FILE               do the job of java/JdkWrite.java
//	bench copy FILE OUT              copy every event through the library
//	bench mutate N FILE...           run every command on N damaged copies of the files
//	bench table DIR [WORD...]        make the inputs in DIR, and print the table, or its rows with one of the words
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

var errUsage = errors.New("usage: bench read phases|fields|stacks FILE | peer FILE | write N FILE | copy FILE OUT | mutate N FILE... | table DIR [WORD...]")

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 3 && args[0] == "read" && jobs[args[1]] != nil:
		return printTally(read(args[2], jobs[args[1]]))
	case len(args) == 2 && args[0] == "peer":
		return printTally(readWithPeer(args[1]))
	case len(args) == 3 && args[0] == "write":
		n, err := strconv.Atoi(args[1])
		if err != nil || n <= 0 {
			return errUsage
		}
		elapsed, err := write(n, args[2])
		if err == nil {
			fmt.Printf("%.1f ns/event\n", float64(elapsed)/float64(n))
		}
		return err
	case len(args) == 3 && args[0] == "copy":
		return printCopy(args[1], args[2])
	case len(args) >= 3 && args[0] == "mutate":
		n, err := strconv.Atoi(args[1])
		if err != nil {
			return errUsage
		}
		return mutate(os.Stdout, n, args[2:])
	case len(args) >= 2 && args[0] == "table":
		return table(os.Stdout, args[1], args[2:])
	}
	return errUsage
}

func printTally(t tally, err error) error {
	if err == nil {
		fmt.Println(t.events, t.checksum)
	}
	return err
}
