// The job of variants/runner/rally.h, with two goroutines and unbuffered channels.
// Prints the nanoseconds of one hop.
package main

import (
	"fmt"
	"time"
)

const hops = 1000000

func play(in <-chan int, out chan<- int, done chan<- bool) {
	for n := range in {
		if n >= hops {
			done <- true
			return
		}
		out <- n + 1
	}
}

func main() {
	ping, pong, done := make(chan int), make(chan int), make(chan bool)
	go play(ping, pong, done)
	go play(pong, ping, done)
	start := time.Now()
	ping <- 0
	<-done
	fmt.Println(float64(time.Since(start).Nanoseconds()) / hops)
}
