package view

// Instruct tells the person at the terminal what they must do for the run to go on.
// No format or flag hides it.
func (r *Report) Instruct(instruction string) {
	r.update(func() { r.Log.Line(instruction) })
}

// Prompt asks for something that is typed unseen. Nothing else is printed until done is called.
func (r *Report) Prompt(question string) (done func()) {
	release := r.holdForAnswer()
	r.Log.write(Clean(question))
	return func() { release(false) }
}
