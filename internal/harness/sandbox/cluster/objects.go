package cluster

import "github.com/google/uuid"

// The types have the commonest fields of Kubernetes' core/v1. Their values are assumed.

type typeMeta struct {
	Kind       string `json:"kind,omitempty"`
	APIVersion string `json:"apiVersion,omitempty"`
}

func kind(name string) typeMeta { return typeMeta{Kind: name, APIVersion: "v1"} }

type metadata struct {
	Name            string            `json:"name,omitempty"`
	Namespace       string            `json:"namespace,omitempty"`
	UID             string            `json:"uid,omitempty"`
	ResourceVersion string            `json:"resourceVersion,omitempty"`
	Created         string            `json:"creationTimestamp,omitempty"`
	Deleted         string            `json:"deletionTimestamp,omitempty"`
	Labels          map[string]string `json:"labels,omitempty"`
}

const nameLabel = "app.kubernetes.io/name"

func newMetadata(name, application string) metadata {
	return metadata{
		Name:            name,
		Namespace:       namespace,
		UID:             uuid.NewSHA1(uuid.Nil, []byte(name)).String(),
		ResourceVersion: "1",
		Created:         "2025-01-01T00:00:00Z",
		Labels:          map[string]string{nameLabel: application, "app.kubernetes.io/managed-by": "juju"},
	}
}

type service struct {
	typeMeta
	Metadata metadata    `json:"metadata"`
	Spec     serviceSpec `json:"spec"`
}

type serviceSpec struct {
	Ports     []servicePort     `json:"ports"`
	Selector  map[string]string `json:"selector"`
	ClusterIP string            `json:"clusterIP"`
	Type      string            `json:"type"`
}

type servicePort struct {
	Name       string `json:"name"`
	Protocol   string `json:"protocol"`
	Port       int    `json:"port"`
	TargetPort int    `json:"targetPort"`
}

func controllerService() service {
	return service{
		typeMeta: kind("Service"),
		Metadata: newMetadata(serviceName, "controller"),
		Spec: serviceSpec{
			Ports:     []servicePort{{Name: "api-server", Protocol: "TCP", Port: apiPort, TargetPort: apiPort}},
			Selector:  map[string]string{nameLabel: "controller"},
			ClusterIP: "192.0.2.1",
			Type:      "ClusterIP",
		},
	}
}

type podList struct {
	typeMeta
	Metadata metadata `json:"metadata"`
	Items    []pod    `json:"items"`
}

type pod struct {
	typeMeta           // Empty in a list.
	Metadata metadata  `json:"metadata"`
	Spec     podSpec   `json:"spec"`
	Status   podStatus `json:"status"`
	// listening says that the controller answers in this pod.
	listening bool
}

type podSpec struct {
	Containers []container `json:"containers"`
	NodeName   string      `json:"nodeName,omitempty"`
}

type container struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

type podStatus struct {
	Phase      string      `json:"phase"`
	Conditions []condition `json:"conditions"`
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

type podEvent struct {
	Type   string `json:"type"`
	Object pod    `json:"object"`
}

func runningPod(name, application string) pod {
	return pod{
		Metadata: newMetadata(name, application),
		Spec:     podSpec{Containers: []container{{Name: "api-server", Image: "jujud-operator"}}, NodeName: "node-0"},
		Status:   podStatus{Phase: "Running", Conditions: []condition{{"PodScheduled", "True"}, {"Ready", "True"}}},
	}
}

func controllerPod(name string) pod {
	p := runningPod(name, "controller")
	p.listening = true
	return p
}

// decoys are pods that a careless client would take for the controller's.
func decoys() []pod {
	pending := runningPod("controller-pending", "controller")
	pending.Spec.NodeName = ""
	pending.Status = podStatus{Phase: "Pending", Conditions: []condition{{"PodScheduled", "False"}}}

	// A pod keeps its phase while it is being deleted.
	terminating := runningPod("controller-terminating", "controller")
	terminating.Metadata.Deleted = "2025-01-02T00:00:00Z"

	return []pod{runningPod("modeloperator", "modeloperator"), pending, terminating}
}
