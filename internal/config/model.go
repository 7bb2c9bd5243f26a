package config

// The values of Model.API.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
)

// The bounds of the endpoints. Times are in seconds, and leave a local model time to load.
const (
	MaxModels      = 8
	DefaultTimeout = 120
	MaxTimeout     = 1800
)

// Model is one endpoint of the optional model. docs/reference/models.md explains each key.
type Model struct {
	API     string `json:"api"`
	URL     string `json:"url"`
	Name    string `json:"name"`
	KeyEnv  string `json:"key_env"` // the variable that holds the key; "" if the endpoint needs none
	Timeout int    `json:"timeout"`
}

func (m Model) String() string { return m.Name + " at " + m.URL }
