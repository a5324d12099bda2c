// The peer of a chain of stages: COUNT numbers through HOPS goroutines that each add 1.
package main

import (
	"fmt"
	"os"
	"strconv"
)

const buffer = 1024

func addOne(in <-chan int) <-chan int {
	out := make(chan int, buffer)
	go func() {
		for n := range in {
			out <- n + 1
		}
		close(out)
	}()
	return out
}

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	hops, _ := strconv.Atoi(os.Args[2])
	numbers := make(chan int, buffer)
	go func() {
		for n := 1; n <= count; n++ {
			numbers <- n
		}
		close(numbers)
	}()
	var last <-chan int = numbers
	for i := 0; i < hops; i++ {
		last = addOne(last)
	}
	sum := 0
	for n := range last {
		sum += n
	}
	fmt.Println(sum)
}
