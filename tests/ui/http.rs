//! HTTP as it goes over the wire. A client library would tidy the requests that matter most here.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::site::PATIENCE;

pub struct Answer {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        Some(headers.find(|(found, _)| found.eq_ignore_ascii_case(name))?.1.trim())
    }

    #[track_caller]
    pub fn says(&self, texts: &[&str]) -> &Answer {
        for text in texts {
            assert!(self.body.contains(text), "no {text:?} in:\n{:.20000}", self.body);
        }
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Answer {
        assert!(!self.body.contains(text), "{text:?} in:\n{:.20000}", self.body);
        self
    }

    /// Where the first link with this text leads.
    pub fn link(&self, text: &str) -> Option<String> {
        let (before, _) = self.body.split_once(&format!("\">{text}</a>"))?;
        Some(before.rsplit_once("href=\"")?.1.replace("&#38;", "&"))
    }
}

/// Sends a request such as `GET /` to a loopback port.
pub fn send(port: u16, request: &str, headers: &[String], body: &str) -> Answer {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let length = body.len();
    let message = format!("{request} HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
    stream.write_all(message.as_bytes()).unwrap();

    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > "\r\n".len() {}
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    let mut answer = Answer { status, head, body: String::new() };
    let length = answer.header("content-length").unwrap().parse().unwrap();
    reader.take(length).read_to_string(&mut answer.body).unwrap();
    answer
}
