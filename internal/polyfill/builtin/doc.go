// Package builtin holds the pure functions of OpenTofu 1.11, with errors that quote no value.
package builtin
