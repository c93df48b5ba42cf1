package controller

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/juju/names/v6"

	"github.com/juju/juju/agent"
	agenttools "github.com/juju/juju/agent/tools"
	"github.com/juju/juju/controller"
	"github.com/juju/juju/core/arch"
	"github.com/juju/juju/core/instance"
	"github.com/juju/juju/core/model"
	"github.com/juju/juju/core/semversion"
	"github.com/juju/juju/core/version"
	"github.com/juju/juju/environs/config"
	"github.com/juju/juju/internal/cloudconfig/instancecfg"
	"github.com/juju/juju/internal/pki"
	"github.com/juju/juju/internal/provider/unmanaged"
	"github.com/juju/juju/internal/tools"
	"github.com/juju/juju/internal/uuid"
)

// seed writes what "juju bootstrap" leaves on a machine before it starts the agent.
func seed(c Config, modelUUID string) (Identity, error) {
	id := Identity{UUID: uuid.MustNewUUID().String(), Version: version.Current.String(), Cloud: cloudName}
	caKey, err := id.issueCertificates()
	if err != nil {
		return Identity{}, fmt.Errorf("cannot issue certificates: %w", err)
	}
	err = errors.Join(
		writeFile("/etc/os-release", []byte("ID=ubuntu\nNAME=Ubuntu\nVERSION_ID=\"24.04\"\n")),
		writeFile("/etc/hosts", []byte("127.0.0.1 localhost\n")),
		os.MkdirAll("/etc/profile.d", 0o700),
		os.MkdirAll(os.TempDir(), 0o700),
		writeBootstrapParams(id, modelUUID, c.CharmhubURL),
		writeAgentConfig(id, modelUUID, caKey, c.Password),
		writeAgentBinary(),
		writeControllerCharm(),
	)
	return id, err
}

// issueCertificates makes a new authority and the API server's certificate, and
// returns the authority's key.
func (id *Identity) issueCertificates() (string, error) {
	pki.DefaultKeyProfile = pki.ECDSAP256 // Juju's default, RSA, is slow to make and to use.
	signer, err := pki.DefaultKeyProfile()
	if err != nil {
		return "", err
	}
	ca, err := pki.NewCA("sandbox", signer)
	if err != nil {
		return "", err
	}
	authority, err := pki.NewDefaultAuthority(ca, signer)
	if err != nil {
		return "", err
	}
	leaf, err := authority.LeafRequestForGroup(pki.DefaultLeafGroup).AddDNSNames(controller.DefaultDNSNames...).Commit()
	if err != nil {
		return "", err
	}
	cert, key, leafErr := leaf.ToPemParts()
	caCert, caErr := pki.CertificateToPemString(pki.DefaultPemHeaders, ca)
	caKey, keyErr := pki.SignerToPemString(signer)
	id.CACert, id.Cert, id.Key = caCert, string(cert), string(key)
	return caKey, errors.Join(leafErr, caErr, keyErr)
}

func writeBootstrapParams(id Identity, modelUUID, charmhubURL string) error {
	inherited := map[string]any{config.CharmHubURLKey: charmhubURL, "disable-telemetry": true, "logging-config": "<root>=WARNING"}
	attrs := map[string]any{"name": "controller", "type": cloudType, "uuid": modelUUID, "agent-version": id.Version}
	maps.Copy(attrs, inherited)
	modelConfig, modelErr := config.New(config.UseDefaults, attrs)
	controllerConfig, controllerErr := controller.NewConfig(id.UUID, id.CACert, map[string]any{"controller-name": "sandbox", "auditing-enabled": false})
	if err := errors.Join(modelErr, controllerErr); err != nil {
		return err
	}
	params := instancecfg.StateInitializationParams{
		AgentVersion:                            version.Current,
		ControllerConfig:                        controllerConfig,
		ControllerModelConfig:                   modelConfig,
		ControllerInheritedConfig:               inherited,
		ControllerCloud:                         describeCloud(cloudName, cloudType),
		ControllerCloudRegion:                   region,
		BootstrapMachineInstanceId:              unmanaged.BootstrapInstanceId,
		BootstrapMachineHardwareCharacteristics: &instance.HardwareCharacteristics{Arch: new(arch.HostArch())},
	}
	data, err := params.Marshal()
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(dataDir, "bootstrap-params"), data)
}

// writeAgentConfig sets machine 0's first password, which Juju makes the administrator's.
func writeAgentConfig(id Identity, modelUUID, caKey, password string) error {
	conf, err := agent.NewStateMachineConfig(agent.AgentConfigParams{
		Paths:             agent.NewPathsWithDefaults(agent.Paths{DataDir: dataDir}),
		Jobs:              []model.MachineJob{model.JobManageModel, model.JobHostUnits},
		Tag:               names.NewMachineTag("0"),
		Controller:        names.NewControllerTag(id.UUID),
		Model:             names.NewModelTag(modelUUID),
		UpgradedToVersion: version.Current,
		Password:          password,
		Nonce:             agent.BootstrapNonce,
		APIAddresses:      []string{APIAddress},
		CACert:            id.CACert,
		Values:            map[string]string{agent.ProviderType: cloudType},
	}, controller.ControllerAgentInfo{APIPort: apiPort, Cert: id.Cert, PrivateKey: id.Key, CAPrivateKey: caKey})
	if err != nil {
		return err
	}
	return conf.Write()
}

// writeAgentBinary leaves an archive that Juju stores for other machines, and never opens.
func writeAgentBinary() error {
	current := semversion.Binary{Number: version.Current, Arch: arch.HostArch(), Release: "ubuntu"}
	dir, archive := agenttools.SharedToolsDir(dataDir, current), []byte("unused")
	described, err := json.Marshal(tools.Tools{
		Version: current, URL: "file:///unused", Size: int64(len(archive)), SHA256: fmt.Sprintf("%x", sha256.Sum256(archive)),
	})
	if err != nil {
		return err
	}
	return errors.Join(writeFile(filepath.Join(dir, "tools.tar.gz"), archive), writeFile(filepath.Join(dir, "downloaded-tools.txt"), described))
}

// writeControllerCharm leaves one with no code, so that Juju does not ask Charmhub for its own.
func writeControllerCharm() error {
	files := fstest.MapFS{
		"metadata.yaml": {Data: []byte("{name: juju-controller, summary: none, description: none}")},
		"manifest.yaml": {Data: []byte("bases: [{name: ubuntu, channel: '24.04', architectures: [" + arch.HostArch() + "]}]")},
		"config.yaml":   {Data: []byte("options: {is-juju: {type: boolean}, controller-url: {type: string}, identity-provider-url: {type: string}}")},
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := errors.Join(w.AddFS(files), w.Close()); err != nil {
		return err
	}
	return writeFile(filepath.Join(dataDir, "charms", "controller.charm"), archive.Bytes())
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
