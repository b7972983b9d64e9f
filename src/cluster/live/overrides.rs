//! Settings that replace parts of the kubeconfig, or stand in for one, as Helm's `--kube-*` flags do.

use kube::config::{AuthInfo, Context, Kubeconfig, NamedAuthInfo, NamedCluster, NamedContext};

const NAME: &str = "flags";

#[derive(Clone, Default)]
pub struct Overrides {
    pub server: Option<String>,
    pub token: Option<String>,
    pub ca_file: Option<String>,
    pub tls_server_name: Option<String>,
    pub is_insecure: bool,
}

impl Overrides {
    /// Changes every entry, so that it holds for whichever context is chosen.
    pub(super) fn apply(&self, kubeconfig: Option<Kubeconfig>) -> Option<Kubeconfig> {
        let mut kubeconfig = kubeconfig.or_else(|| self.server.is_some().then(blank))?;
        for cluster in kubeconfig.clusters.iter_mut().map(|named| named.cluster.get_or_insert_default()) {
            cluster.server = self.server.clone().or(cluster.server.take());
            cluster.tls_server_name = self.tls_server_name.clone().or(cluster.tls_server_name.take());
            if self.ca_file.is_some() || self.is_insecure {
                cluster.certificate_authority.clone_from(&self.ca_file);
                cluster.certificate_authority_data = None;
                cluster.insecure_skip_tls_verify = Some(self.is_insecure);
            }
        }
        if let Some(token) = &self.token {
            let auth_info = Some(AuthInfo { token: Some(token.clone().into()), ..Default::default() });
            kubeconfig.auth_infos = vec![NamedAuthInfo { name: NAME.to_owned(), auth_info, ..Default::default() }];
            for context in kubeconfig.contexts.iter_mut().filter_map(|named| named.context.as_mut()) {
                context.user = Some(NAME.to_owned());
            }
        }
        Some(kubeconfig)
    }
}

fn blank() -> Kubeconfig {
    let context = Some(Context { cluster: NAME.to_owned(), ..Default::default() });
    Kubeconfig {
        clusters: vec![NamedCluster { name: NAME.to_owned(), ..Default::default() }],
        contexts: vec![NamedContext { name: NAME.to_owned(), context, ..Default::default() }],
        current_context: Some(NAME.to_owned()),
        ..Default::default()
    }
}
