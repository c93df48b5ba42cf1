package jujucli

import (
	"fmt"
	"regexp"
	"strings"
)

const secretScheme = "secret:"

// splitSecret reads a secret's URI, its bare ID or its name. One result is empty.
func splitSecret(s string) (uri, label string) {
	if id := strings.TrimPrefix(s, secretScheme); id != s || secretID.MatchString(id) {
		return secretScheme + id, ""
	}
	return "", s
}

var secretID = regexp.MustCompile(`^[0-9a-v]{20}$`)

// secretContent has its values in base64.
type secretContent struct {
	Data map[string][]byte `json:"data"`
}

func parseSecretContent(args []string) (secretContent, error) {
	pairs, err := parsePairs(args)
	return secretContent{mapValues(pairs, func(s string) []byte { return []byte(s) })}, err
}

func addSecret(c *client, args []string) error {
	content, err := parseSecretContent(args[1:])
	if err != nil {
		return err
	}
	params := struct {
		OwnerTag string        `json:"owner-tag"`
		Label    string        `json:"label"`
		Content  secretContent `json:"content"`
	}{Label: args[0], Content: content}
	var uri stringResult
	if err := c.model.callBulk("Secrets.CreateSecrets", listOf("args", params), &uri); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.stdout, uri.Result)
	return err
}

func updateSecret(c *client, args []string) error {
	content, err := parseSecretContent(args[1:])
	if err != nil {
		return err
	}
	uri, label := splitSecret(args[0])
	params := struct {
		URI     string        `json:"uri"`
		Label   string        `json:"existing-label"`
		Content secretContent `json:"content"`
	}{uri, label, content}
	return c.model.callBulk("Secrets.UpdateSecrets", listOf("args", params), nil)
}

func removeSecret(c *client, args []string) error {
	uri, label := splitSecret(args[0])
	params := struct {
		URI   string `json:"uri"`
		Label string `json:"label"`
	}{uri, label}
	return c.model.callBulk("Secrets.RemoveSecrets", listOf("args", params), nil)
}

func changeSecretAccess(method string) action {
	return func(c *client, args []string) error {
		uri, label := splitSecret(args[0])
		params := struct {
			URI          string   `json:"uri"`
			Label        string   `json:"label"`
			Applications []string `json:"applications"`
		}{uri, label, strings.Split(args[1], ",")}
		return c.model.callBulk(method, params, nil)
	}
}
