package diag

var actionReasons = []Reason{
	ActionWithoutName{}, ParameterWithoutValue{}, ActionsOfUnknownApplication{}, UnknownAction{}, UnknownParameter{}, MissingParameter{},
	WrongParameterType{}, ParameterNotAllowed{}, ActionOnLostUnits{},
}

// ActionWithoutName is an entry of the actions section that does not say what to run.
type ActionWithoutName struct {
	IsReason
	Trigger string
}

// ParameterWithoutValue is a null among an action's parameters. Its key may be part of a password, and is not held.
type ParameterWithoutValue struct{ IsReason }

// ActionsOfUnknownApplication is an entry of the actions section for an application
// that is neither in the bundle nor on its record.
type ActionsOfUnknownApplication struct {
	IsReason
	Application string
	// Nearest is the application that may have been meant, if there is one.
	Nearest string
}

// UnknownAction is an action that the charm does not have.
type UnknownAction struct {
	IsReason
	Application string
	Action      Unknown
	// OnOldCharm says that it would run on the charm that a refresh replaces.
	OnOldCharm bool
}

// ActionRef names one application's action.
type ActionRef struct{ Application, Action string }

// UnknownParameter is a parameter that the action does not declare.
type UnknownParameter struct {
	IsReason
	ActionRef
	Parameter Unknown
}

// MissingParameter is a parameter that the action requires, and the bundle does not give.
type MissingParameter struct {
	IsReason
	ActionRef
	Parameter string
}

// WrongParameterType is a parameter whose value is of none of the action's types for it.
type WrongParameterType struct {
	IsReason
	ActionRef
	Parameter string
	Types     []string
}

// ParameterNotAllowed is a parameter whose value is not among those that the action lists.
type ParameterNotAllowed struct {
	IsReason
	ActionRef
	Parameter string
	Allowed   ShortList
}

// ActionOnLostUnits is an action that is due on units whose agents cannot run it.
type ActionOnLostUnits struct {
	IsReason
	Application string
	Units       []string
}
