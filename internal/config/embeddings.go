package config

// DefaultQueryTimeout is in seconds.
const DefaultQueryTimeout = 3

// Embeddings is the optional endpoint that turns texts into vectors. docs/reference/models.md explains each key.
type Embeddings struct {
	URL     string `json:"url"` // "" if there is none
	Model   string `json:"model"`
	KeyEnv  string `json:"key_env"`
	Timeout int    `json:"timeout"` // for a query
}

func (e Embeddings) String() string { return e.Model + " at " + e.URL }
