//! A proxy on loopback that makes the lab's API server look sick.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::harness::{HttpRequest, Lab, Running, Server, http_response, wait_until};

const JSON: &str = "Content-Type: application/json\r\n";
pub const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The credentials run out: every later request is refused too.
    Unauthorized,
    Forbidden,
    TooManyRequests,
    ServerError,
    /// The first page of a list is empty, and the token for the next has expired.
    ExpiredContinue,
    /// The server carries the request out, and the connection breaks before the answer.
    Reset,
    CutOffBody,
    Silence,
}

impl Fault {
    pub fn can_hit(self, request: &HttpRequest) -> bool {
        self != Self::ExpiredContinue || request.uri.contains("limit=")
    }

    fn strike(self, request: &HttpRequest, mut client: TcpStream, server: &ApiServer) -> io::Result<()> {
        let refusal = r#"things is forbidden: User "audited" cannot get resource "things" in API group """#;
        let response = match self {
            Self::Unauthorized => failure(401, "Unauthorized", "Unauthorized", ""),
            Self::Forbidden => failure(403, "Forbidden", refusal, ""),
            Self::TooManyRequests => failure(429, "TooManyRequests", "Too many requests", "Retry-After: 1\r\n"),
            Self::ServerError => failure(500, "InternalError", "etcdserver: leader changed", ""),
            Self::ExpiredContinue => http_response(200, JSON, br#"{"metadata": {"continue": "expired"}, "items": []}"#),
            Self::Reset => {
                server.answer(request)?;
                return tokio::net::TcpSocket::from_std_stream(client).set_zero_linger();
            }
            Self::CutOffBody => {
                let whole = server.answer(request)?;
                let (head, body) = split_response(&whole);
                whole[..head.len() + body.len() / 2].to_vec()
            }
            Self::Silence => return io::copy(&mut client, &mut io::sink()).map(drop),
        };
        client.write_all(&response)
    }
}

fn failure(code: u16, reason: &str, message: &str, headers: &str) -> Vec<u8> {
    let status = json!({"kind": "Status", "status": "Failure", "code": code, "reason": reason, "message": message});
    http_response(code, &format!("{JSON}{headers}"), status.to_string().as_bytes())
}

fn split_response(response: &[u8]) -> (&[u8], &[u8]) {
    response.split_at(response.windows(4).position(|bytes| bytes == b"\r\n\r\n").map_or(0, |end| end + 4))
}

/// The lab's API server in plain HTTP, through `kubectl proxy`.
pub struct ApiServer {
    address: String,
    answers: Option<Mutex<BTreeMap<HttpRequest, Vec<u8>>>>,
    speaks_protobuf: bool,
    _kubectl: Running,
}

impl ApiServer {
    pub fn of(lab: &Lab) -> Self {
        let kubectl = lab.kubectl(&["proxy", "--address", "127.0.0.1", "--port", "0"]).spawn();
        wait_until("kubectl proxy listens", || kubectl.stdout().ends_with('\n'));
        let address = kubectl.stdout().split_whitespace().last().unwrap().to_owned();
        Self { address, answers: None, speaks_protobuf: true, _kubectl: kubectl }
    }

    /// Asks each question once, which spares the real server hundreds of equal runs.
    pub fn replaying(self) -> Self {
        Self { answers: Some(Mutex::default()), ..self }
    }

    pub fn in_json_only(self) -> Self {
        Self { speaks_protobuf: false, ..self }
    }

    fn answer(&self, request: &HttpRequest) -> io::Result<Vec<u8>> {
        let Some(answers) = &self.answers else { return self.forward(request) };
        if let Some(answer) = answers.lock().unwrap().get(request) {
            return Ok(answer.clone());
        }
        let answer = self.forward(request)?;
        answers.lock().unwrap().insert(request.clone(), answer.clone());
        Ok(answer)
    }

    /// In HTTP/1.0, so that the answer is not chunked.
    fn forward(&self, request: &HttpRequest) -> io::Result<Vec<u8>> {
        let HttpRequest { method, uri, headers, body } = request;
        // kubectl adds the lab's credentials only to a request that has none.
        let is_passed_on = |line: &&str| !line.to_lowercase().starts_with("authorization:");
        let headers: String = headers.split_inclusive('\n').filter(is_passed_on).collect();
        let headers = if self.speaks_protobuf { headers } else { headers.replace(PROTOBUF, "application/json") };
        let mut server = TcpStream::connect(&self.address)?;
        server.write_all(format!("{method} {uri} HTTP/1.0\r\nHost: 127.0.0.1\r\n{headers}\r\n{body}").as_bytes())?;
        let mut response = Vec::new();
        server.read_to_end(&mut response)?;
        let (head, body) = split_response(&response);
        let head = String::from_utf8_lossy(head);
        let status = head.split(' ').nth(1).and_then(|code| code.parse().ok()).ok_or(io::ErrorKind::InvalidData)?;
        let is_kept =
            |line: &&str| ["Content-Type", "Content-Encoding", "Warning"].iter().any(|it| line.starts_with(it));
        Ok(http_response(status, &head.split_inclusive('\n').filter(is_kept).collect::<String>(), body))
    }
}

pub struct Proxy {
    server: Server,
    log: Arc<Mutex<Log>>,
}

#[derive(Default)]
struct Log {
    requests: Vec<HttpRequest>,
    has_struck: bool,
}

impl Proxy {
    pub fn healthy(api: &Arc<ApiServer>) -> Self {
        Self::start(api, |_, _| None)
    }

    /// `choose` gets each request, and whether a fault has struck before it.
    pub fn start(
        api: &Arc<ApiServer>,
        choose: impl Fn(&HttpRequest, bool) -> Option<Fault> + Send + Sync + 'static,
    ) -> Self {
        let (api, log) = (api.clone(), Arc::new(Mutex::new(Log::default())));
        let shared_log = log.clone();
        let server = Server::start(move |request, mut client| {
            let mut log = shared_log.lock().unwrap();
            let fault = choose(&request, log.has_struck);
            log.has_struck |= fault.is_some();
            log.requests.push(request.clone());
            drop(log);
            match fault {
                _ if request.uri.contains("continue=expired") => client.write_all(&failure(410, "Expired", "old", "")),
                Some(fault) => fault.strike(&request, client, &api),
                None => client.write_all(&api.answer(&request)?),
            }
        });
        Self { server, log }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn requests(&self) -> Vec<HttpRequest> {
        self.log.lock().unwrap().requests.clone()
    }

    pub fn has_struck(&self) -> bool {
        self.log.lock().unwrap().has_struck
    }
}
