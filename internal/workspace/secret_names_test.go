package workspace_test

import (
	"testing"

	"arenabridge/internal/workspace"
)

func TestCredentialFilesAndTheirCopiesAreSecret(t *testing.T) {
	classifies(t, open(t, nil), map[workspace.Class][]string{
		workspace.Secret: {
			".env~", ".env-local", ".env_old", "prod.env", "prod.env.bak", "#.env#", ".env.swp", ".prod.env.swp", ".env copy", ".env - Copy (2)", ".env - 副本", ".env.txt",
			"id_rsa~", "id_rsa (1)", "id_rsa.old", "server.key.orig", "server.pem.2031-01-02", "server.key.txt", ".npmrc.bak", "credentials (1).json", "Copy of secrets.yml",
			"terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.1700000000.backup", ".kube/config", "home/.docker/config.json", ".docker/config.json.bak",
			"admin.kubeconfig", "release.jks", "a.keystore", "AuthKey_AB12.p8", "vault.kdbx", ".vault-token", ".s3cfg", ".my.cnf", ".config/gcloud/a.db", "AccessKey.csv",
			"client_secret_1.apps.json", "service-account.json", "app-firebase-adminsdk-x1.json", ".streamlit/secrets.toml", "ssh_host_ed25519_key",
			"password.txt", "api_key.txt", "密码.txt", "secrets/db_password.txt", "deploy/secrets/jwt-secret", "secrets/db_password.txt.bak",
		},
		workspace.Ordinary: {
			".env.example", ".env-example", ".env.dist", "example.env", "prod.sample.env", "secrets.example.yml", "env.go", ".environment", "vite-env.d.ts", ".env.d.ts",
			"config.json", ".docker/Dockerfile", "credentials/provider.go", "credentials.go", "secrets.py", "keys.txt", "notes.txt.bak", "main (1).go", "main.tf", "v1.2",
			"id_rsa.pub", "service_account.go", ".github/a.md", "kubeconfig/load.go", "README", "Makefile", ".azure/pipeline.yml",
			"email/reset_password.txt", "tokens.txt", "secrets/README", "secrets/token.go", "secrets/keyring", "secrets/token/a.go",
		},
	})
}
