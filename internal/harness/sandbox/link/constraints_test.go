package link

import "testing"

func TestAConstraintIsAddedInEitherForm(t *testing.T) {
	l := &Link{trunk: &trunk{constraints: map[string]string{}}}
	l.AddConstraint("ip-family", "dual")
	for call, test := range map[Call]struct{ response, want string }{
		"Application.Get": {
			`{"config":{"constraints":{}},"constraints":{"mem":18446744073709551615}}`,
			`{"config":{"constraints":{}},"constraints":{"ip-family":"dual","mem":18446744073709551615}}`,
		},
		"Application.ApplicationsInfo": {
			`{"results":[{"error":{}},{"result":{"constraints":{}}}]}`,
			`{"results":[{"error":{}},{"result":{"constraints":{"ip-family":"dual"}}}]}`,
		},
		"Client.FullStatus": {
			`{"machines":{"0":{"constraints":"mem=1M","containers":{"0/lxd/0":{"constraints":""}}}}}`,
			`{"machines":{"0":{"constraints":"mem=1M ip-family=dual","containers":{"0/lxd/0":{"constraints":"ip-family=dual"}}}}}`,
		},
	} {
		got := string(l.addConstraints(call, []byte(`{"response":`+test.response+`}`)))
		if want := `{"response":` + test.want + `}`; got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}
