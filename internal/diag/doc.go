// Package diag describes what is wrong with a user's input, so that every
// problem can be gathered and reported at once.
//
// A [Problem] is a severity, a position and a [Reason]. A reason is a struct of
// facts, and holds no sentence: package view/wording turns it into a message and
// a hint. The two packages keep each topic in a file of the same name.
//
// To add a reason, declare it in its topic's file, add it to the list at the top
// of that file, and word it. Tests fail until all three are done.
package diag
