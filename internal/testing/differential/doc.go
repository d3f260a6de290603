// Package differential has only tests. They evaluate the same expressions with guard and with
// the engine that has them built in, and demand the same value and type, or an error from both.
package differential
