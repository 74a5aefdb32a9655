//! The hashes, HMAC and random bytes behind `node:crypto`.

use super::encoding::Encoding;
use crate::bindings::Exports;
use hmac::SimpleHmac;
use hmac::digest::block_api::BlockSizeUser;
use hmac::digest::{Digest, FixedOutput, KeyInit};
use minijs::{Context, Error, Result, Type, Value};
use std::cell::RefCell;
use std::rc::Rc;

/// A hash or an HMAC that is being computed.
trait Hasher {
    fn update(&mut self, data: &[u8]);
    /// The digest of the data so far.
    fn digest(&self) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: FixedOutput + Clone + 'static> Hasher for T {
    fn update(&mut self, data: &[u8]) {
        hmac::digest::Update::update(self, data);
    }

    fn digest(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

type Handle = RefCell<Box<dyn Hasher>>;

struct Algorithm {
    name: &'static str,
    hash: fn() -> Box<dyn Hasher>,
    hmac: fn(key: &[u8]) -> Box<dyn Hasher>,
    pbkdf2: fn(password: &[u8], salt: &[u8], rounds: u32, key: &mut [u8]),
}

const fn algorithm<D: Digest + FixedOutput + BlockSizeUser + Clone + 'static>(name: &'static str) -> Algorithm {
    const ANY_LENGTH: &str = "HMAC takes keys of any length";
    Algorithm {
        name,
        hash: || Box::new(D::new()),
        hmac: |key| Box::new(SimpleHmac::<D>::new_from_slice(key).expect(ANY_LENGTH)),
        pbkdf2: |password, salt, rounds, key| {
            pbkdf2::pbkdf2::<SimpleHmac<D>>(password, salt, rounds, key).expect(ANY_LENGTH);
        },
    }
}

static ALGORITHMS: [Algorithm; 15] = [
    algorithm::<blake2::Blake2b512>("blake2b512"),
    algorithm::<blake2::Blake2s256>("blake2s256"),
    algorithm::<md5::Md5>("md5"),
    algorithm::<ripemd::Ripemd160>("ripemd160"),
    algorithm::<sha1::Sha1>("sha1"),
    algorithm::<sha2::Sha224>("sha224"),
    algorithm::<sha2::Sha256>("sha256"),
    algorithm::<sha3::Sha3_224>("sha3-224"),
    algorithm::<sha3::Sha3_256>("sha3-256"),
    algorithm::<sha3::Sha3_384>("sha3-384"),
    algorithm::<sha3::Sha3_512>("sha3-512"),
    algorithm::<sha2::Sha384>("sha384"),
    algorithm::<sha2::Sha512>("sha512"),
    algorithm::<sha2::Sha512_224>("sha512-224"),
    algorithm::<sha2::Sha512_256>("sha512-256"),
];

/// A script names an algorithm by its place in `names`.
impl minijs::FromJs for &'static Algorithm {
    fn from_js(cx: &mut Context, value: &Value) -> Result<Self> {
        ALGORITHMS.get(usize::from_js(cx, value)?).ok_or_else(|| Error::type_error("Unknown hash algorithm"))
    }
}

pub(super) fn create(cx: &mut Context) -> Result<Value> {
    let mut crypto = Exports::new(cx)?;
    crypto.value("names", ALGORITHMS.iter().map(|algorithm| algorithm.name).collect::<Vec<_>>())?;
    crypto.function("newHash", |cx: &mut Context, algorithm: &'static Algorithm| new_handle(cx, (algorithm.hash)()))?;
    crypto.function("newHmac", |cx: &mut Context, algorithm: &'static Algorithm, key: Value| {
        let hasher = (algorithm.hmac)(key.bytes(cx)?);
        new_handle(cx, hasher)
    })?;
    crypto.function("copy", |cx: &mut Context, handle: Rc<Handle>| new_handle(cx, handle.borrow().copy()))?;
    crypto.function("update", update)?;
    crypto.function("digest", |cx: &mut Context, handle: Rc<Handle>, encoding: Option<Encoding>| {
        let digest = handle.borrow().digest();
        match encoding {
            Some(encoding) => cx.new_value(encoding.decode(&digest)),
            None => cx.new_array_buffer(&digest),
        }
    })?;
    crypto.function("pbkdf2", derive_key)?;
    crypto.function("fillRandom", |cx: &mut Context, view: Value| {
        getrandom::fill(view.bytes(cx)?).map_err(|error| Error::new(format!("No random bytes: {error}")))
    })?;
    crypto.function("timingSafeEqual", |cx: &mut Context, left: Value, right: Value| -> Result<bool> {
        let left = left.bytes(cx)?.to_vec();
        let differences = left.iter().zip(right.bytes(cx)?).map(|(left, right)| left ^ *right);
        Ok(differences.fold(0, |all, bits| std::hint::black_box(all | bits)) == 0)
    })?;
    Ok(crypto.object)
}

fn new_handle(cx: &mut Context, hasher: Box<dyn Hasher>) -> Result<Value> {
    cx.new_host_object(&Value::UNDEFINED, Handle::new(hasher))
}

/// `encoding` is that of `data`, if it is a string.
fn update(cx: &mut Context, handle: Rc<Handle>, data: Value, encoding: Encoding) -> Result<()> {
    match data.type_of() {
        Type::String => handle.borrow_mut().update(&encoding.encode(cx, &data)?),
        _ => handle.borrow_mut().update(data.bytes(cx)?),
    }
    Ok(())
}

fn derive_key(
    cx: &mut Context,
    algorithm: &'static Algorithm,
    password: Value,
    salt: Value,
    rounds: u32,
    key: Value,
) -> Result<()> {
    let password = password.bytes(cx)?.to_vec();
    let salt = salt.bytes(cx)?.to_vec();
    (algorithm.pbkdf2)(&password, &salt, rounds, key.bytes(cx)?);
    Ok(())
}
