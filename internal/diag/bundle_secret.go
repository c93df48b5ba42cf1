package diag

var bundleSecretReasons = []Reason{
	EmptySecretContent{}, SecretContentTooLarge{}, SecretKeyWithoutValue{}, SecretKeyNamesFile{}, InvalidSecretKey{},
	SecretKeyRepeated{}, SecretValueNotBase64{}, EmptySecretValue{},
}

// EmptySecretContent is a secret whose content is stated, but has no keys.
type EmptySecretContent struct {
	IsReason
	Secret string
}

// SecretContentTooLarge is a secret past Juju's limit. The sizes are in bytes of base64.
type SecretContentTooLarge struct {
	IsReason
	Secret    string
	Size, Max int
}

// SecretKeyWithoutValue is a key with a null value. The key may be a password, and is left out.
type SecretKeyWithoutValue struct {
	IsReason
	Secret string
}

// SecretKeyNamesFile is a key that ends in #file, as juju add-secret takes it.
type SecretKeyNamesFile struct {
	IsReason
	Secret string
}

// InvalidSecretKey is a key that Juju would refuse. The key may be a password, and is left out.
type InvalidSecretKey struct {
	IsReason
	Secret string
}

// SecretKeyRepeated is a key that a secret has both as text and in base64.
type SecretKeyRepeated struct {
	IsReason
	Secret, Key string
}

// SecretValueNotBase64 is a value that cannot be decoded, under a key that ends in #base64.
type SecretValueNotBase64 struct {
	IsReason
	Secret, Key string
}

// EmptySecretValue is a key whose value, written or included, has no bytes.
type EmptySecretValue struct {
	IsReason
	Secret, Key string
}
