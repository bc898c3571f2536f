//! The connection between a client and an agent, which only holders of the job's secret can use.
//!
//! ```text
//! agent ── nonce, HMAC(secret, nonce) ──▶ client     who says nothing unless that is right
//!       ◀───────────── nonce ────────────
//!       ◀──── length, sealed JSON … ────▶
//! ```
//!
//! Each direction has a key made from the secret and both nonces, and numbers its messages. So a
//! message that opens proves who sent it, and nothing can be read, changed or replayed on the way.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::rand::{self, SystemRandom};
use ring::{hkdf, hmac};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How long a peer has to show that it holds the secret.
const HANDSHAKE: Duration = Duration::from_secs(20);
/// The most bytes of a message before that, and after.
const FIRST_MESSAGE: u32 = 4 << 10;
const LATER_MESSAGE: u32 = 1 << 30;

/// What the client and the agents of one job share. It has no `Debug`, to keep it out of logs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Secret([u8; 32]);

impl Secret {
    pub fn new() -> io::Result<Secret> {
        random().map(Secret)
    }

    fn greeting_key(&self) -> hmac::Key {
        hmac::Key::new(hmac::HMAC_SHA256, &self.0)
    }

    fn direction(&self, stream: &Arc<TcpStream>, from: &[u8], to: &[u8], sender: &str) -> Lane {
        let keys = hkdf::Salt::new(hkdf::HKDF_SHA256, b"howdah channel").extract(&self.0);
        let context = [sender.as_bytes(), from, to];
        let key = keys.expand(&context, &CHACHA20_POLY1305).expect("a key of 32 bytes");
        Lane { stream: Arc::clone(stream), key: LessSafeKey::new(UnboundKey::from(key)), count: 0 }
    }
}

/// One direction of a connection.
struct Lane {
    stream: Arc<TcpStream>,
    key: LessSafeKey,
    count: u64,
}

impl Lane {
    fn next_nonce(&mut self) -> Nonce {
        let mut nonce = [0; 12];
        nonce[..8].copy_from_slice(&self.count.to_le_bytes());
        self.count += 1;
        Nonce::assume_unique_for_key(nonce)
    }
}

pub(crate) struct Outbox(Lane);

impl Outbox {
    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let (mut frame, nonce) = (vec![0; 4], self.0.next_nonce());
        serde_json::to_writer(&mut frame, message)?;
        let tag = self.0.key.seal_in_place_separate_tag(nonce, Aad::empty(), &mut frame[4..]);
        frame.extend(tag.map_err(|_| ErrorKind::FileTooLarge)?.as_ref());
        let length = u32::try_from(frame.len() - 4).map_err(|_| ErrorKind::FileTooLarge)?;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        (&*self.0.stream).write_all(&frame)
    }

    /// Tells the peer that nothing more will come.
    pub fn close(self) {
        let _ = self.0.stream.shutdown(Shutdown::Write);
    }
}

pub(crate) struct Inbox(Lane);

impl Inbox {
    /// The next message. Fails with `TimedOut` if it has not come within `patience`.
    pub fn receive<T: DeserializeOwned>(&mut self, patience: Duration) -> io::Result<T> {
        self.receive_at_most(LATER_MESSAGE, Instant::now() + patience)
    }

    fn receive_at_most<T: DeserializeOwned>(&mut self, most: u32, by: Instant) -> io::Result<T> {
        let mut stream = Hurried(&self.0.stream, by);
        let length = u32::from_le_bytes(read_array(&mut stream)?);
        if length > most {
            return Err(forged());
        }
        let mut sealed = Vec::new();
        if stream.take(length.into()).read_to_end(&mut sealed)? < length as usize {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let nonce = self.0.next_nonce();
        let json = self.0.key.open_in_place(nonce, Aad::empty(), &mut sealed);
        Ok(serde_json::from_slice(json.map_err(|_| forged())?)?)
    }
}

/// The agent's half of the handshake, which ends with its `first` message.
pub(crate) fn greet(
    stream: &Arc<TcpStream>,
    secret: &Secret,
    first: &impl Serialize,
) -> io::Result<(Inbox, Outbox)> {
    stream.set_nodelay(true)?;
    let own = random()?;
    (&**stream).write_all(&[&own, hmac::sign(&secret.greeting_key(), &own).as_ref()].concat())?;
    let theirs: [u8; 32] = read_array(&mut Hurried(stream, Instant::now() + HANDSHAKE))?;
    let mut outbox = Outbox(secret.direction(stream, &own, &theirs, "agent"));
    outbox.send(first)?;
    Ok((Inbox(secret.direction(stream, &theirs, &own, "client")), outbox))
}

/// The client's half of the handshake. Also returns the agent's first message.
pub(crate) fn admit<T: DeserializeOwned>(
    stream: &Arc<TcpStream>,
    secret: &Secret,
) -> io::Result<(Inbox, Outbox, T)> {
    stream.set_nodelay(true)?;
    let deadline = Instant::now() + HANDSHAKE;
    let greeting: [u8; 64] = read_array(&mut Hurried(stream, deadline))?;
    let (theirs, proof) = greeting.split_at(32);
    hmac::verify(&secret.greeting_key(), theirs, proof).map_err(|_| forged())?;
    let own = random()?;
    (&**stream).write_all(&own)?;
    let mut inbox = Inbox(secret.direction(stream, theirs, &own, "agent"));
    let first = inbox.receive_at_most(FIRST_MESSAGE, deadline)?;
    Ok((inbox, Outbox(secret.direction(stream, &own, theirs, "client")), first))
}

/// A stream with a deadline for all reads together, so that a trickle cannot hold it open.
struct Hurried<'a>(&'a TcpStream, Instant);

impl Read for Hurried<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.0.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        self.0.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }
}

fn read_array<const N: usize>(stream: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

fn random() -> io::Result<[u8; 32]> {
    let bytes = rand::generate(&SystemRandom::new());
    Ok(bytes.map_err(|_| io::Error::other("the system gives no random numbers"))?.expose())
}

fn forged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "the peer does not hold the job's secret")
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::thread;

    use super::*;

    fn pair() -> (Arc<TcpStream>, Arc<TcpStream>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        (Arc::new(near), Arc::new(listener.accept().unwrap().0))
    }

    #[test]
    fn holders_of_the_secret_talk_both_ways() {
        let ((agent, client), secret) = (pair(), Secret::new().unwrap());
        thread::scope(|scope| {
            let greeted = scope.spawn(|| greet(&agent, &secret, &"hello").unwrap());
            let (_, mut outbox, first) = admit::<String>(&client, &secret).unwrap();
            outbox.send(&"welcome").unwrap();
            let answer: String = greeted.join().unwrap().0.receive(HANDSHAKE).unwrap();
            assert_eq!([first, answer], ["hello", "welcome"]);
        });
    }

    #[test]
    fn an_agent_with_another_secret_gets_no_byte() {
        let (agent, client) = pair();
        let greeted = thread::spawn(move || greet(&agent, &Secret::new()?, &"hello").map(drop));
        let refusal = admit::<String>(&client, &Secret::new().unwrap()).map(drop).unwrap_err();
        drop(client);
        assert_eq!(refusal.kind(), ErrorKind::InvalidData);
        assert_eq!(greeted.join().unwrap().unwrap_err().kind(), ErrorKind::UnexpectedEof);
    }

    #[test]
    fn a_client_with_another_secret_is_not_obeyed() {
        let (agent, client) = pair();
        let greeted = thread::spawn(move || greet(&agent, &Secret::new()?, &"hello"));
        let greeting: [u8; 64] = read_array(&mut &*client).unwrap();
        (&*client).write_all(&[7; 32]).unwrap();
        let lane = Secret::new().unwrap().direction(&client, &[7; 32], &greeting[..32], "client");
        Outbox(lane).send(&"run this").unwrap();
        let heard = greeted.join().unwrap().unwrap().0.receive::<String>(HANDSHAKE);
        assert_eq!(heard.unwrap_err().kind(), ErrorKind::InvalidData);
    }

    #[test]
    fn a_recorded_handshake_cannot_be_played_again() {
        let ((agent, tap), secret) = (pair(), Secret::new().unwrap());
        (&*tap).write_all(&[7; 32]).unwrap();
        greet(&agent, &secret, &"hello").unwrap().1.close();
        let mut recording = Vec::new();
        (&*tap).read_to_end(&mut recording).unwrap();

        let (player, client) = pair();
        (&*player).write_all(&recording).unwrap();
        let refusal = admit::<String>(&client, &secret).map(drop).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::InvalidData);
    }
}
