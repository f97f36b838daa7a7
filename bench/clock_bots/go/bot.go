// For each line `WAY SECONDS`, spends that long in that way, and answers.
package main

import (
	"bufio"
	"fmt"
	"os"
	"syscall"
	"time"
)

func cpu() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() + usage.Stime.Nano()
}

func main() {
	began := time.Now()
	clocks := map[string]func() int64{"cpu": cpu, "wall": func() int64 { return int64(time.Since(began)) }}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var way string
		var seconds float64
		fmt.Sscan(lines.Text(), &way, &seconds)
		if way == "sleep" {
			time.Sleep(time.Duration(seconds * 1e9))
		} else {
			for until := clocks[way]() + int64(seconds*1e9); clocks[way]() < until; {
			}
		}
		fmt.Println("done")
	}
}
