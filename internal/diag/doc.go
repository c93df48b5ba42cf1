// Package diag describes what is wrong with a bundle, the flags or the model, so
// that every problem can be gathered and reported at once.
//
// A [Problem] is a severity, a position and a [Reason]. A reason is a struct of
// facts, which package view/wording turns into a message and a hint. The only
// sentence that it may hold is the text of a Go error that caused it. The two
// packages keep each topic in a file of the same name.
//
// To add a reason, declare it in its topic's file, add it to the list at the top
// of that file, and word it. Tests fail until all three are done. A new topic
// also goes in [Reasons], and in the topics of view/wording.
package diag
