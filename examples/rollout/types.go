package rollout

// Rollout is a set of replicas that move to a new image.
type Rollout struct {
	Meta   Meta
	Spec   Spec
	Status Status
}

type Meta struct {
	Name, Namespace string
	Generation      int
	Labels          map[string]string
}

type Spec struct {
	Replicas   int
	Strategy   Strategy
	Containers []Container
}

type Strategy struct {
	Type                     string
	MaxSurge, MaxUnavailable int
}

type Container struct {
	Name, Image string
	Ports       []int
	Limits      map[string]string
}

type Status struct {
	ObservedGeneration int
	Replicas           int
	UpdatedReplicas    int
	ReadyReplicas      int
	Conditions         []Condition
}

type Condition struct {
	Type, Status, Reason string
}
