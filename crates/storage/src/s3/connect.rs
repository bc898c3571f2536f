//! From the `fs.s3a.*` settings and the `AWS_*` variables to a client for one bucket.

use std::io;
use std::time::Duration;

use howdah_settings::Settings;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey as Key};
use object_store::{BackoffConfig, ClientConfigKey, ClientOptions, RetryConfig};

const DEFAULT_RETRIES: usize = 5;
/// How long a server may be silent. That counts the sending of a part, but not a whole download.
const DEFAULT_SILENCE: Duration = Duration::from_secs(60);

/// The settings as one bucket sees them: `fs.s3a.bucket.NAME.X` beats `fs.s3a.X`.
struct Options<'a> {
    bucket: &'a str,
    settings: &'a Settings,
}

impl Options<'_> {
    fn name(&self, option: &str) -> String {
        let own = format!("fs.s3a.bucket.{}.{option}", self.bucket);
        if self.settings.get(&own).is_some() { own } else { format!("fs.s3a.{option}") }
    }

    fn get(&self, option: &str) -> Option<&str> {
        self.settings.get(&self.name(option)).map(str::trim).filter(|value| !value.is_empty())
    }

    fn flag(&self, option: &str, default: bool) -> io::Result<bool> {
        self.settings.flag(&self.name(option), default).map_err(io::Error::other)
    }

    /// Hadoop's form: a number of milliseconds, or one with a unit.
    fn duration(&self, option: &str, default: Duration) -> io::Result<Duration> {
        let Some(text) = self.get(option) else { return Ok(default) };
        let units = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("", 1)];
        let millis = units.iter().find_map(|(unit, millis)| {
            Some(u64::from(text.strip_suffix(unit)?.parse::<u32>().ok()?) * millis)
        });
        let duration = millis.filter(|&millis| millis > 0).map(Duration::from_millis);
        duration.ok_or_else(|| self.refuse(option, "expected a time such as 500ms, 30s or 2m"))
    }

    fn refuse(&self, option: &str, reason: &str) -> io::Error {
        io::Error::other(self.settings.invalid(&self.name(option), reason))
    }
}

/// A client, and the address that it talks to. Nothing is sent yet.
pub(super) fn connect(bucket: &str, settings: &Settings) -> io::Result<(AmazonS3, String)> {
    // Fails only where a provider is installed already.
    #[allow(deprecated, reason = "the other provider needs cmake, and minutes to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let options = Options { bucket, settings };
    let retries = settings.parse(&options.name("retry.limit")).map_err(io::Error::other)?;
    let silence = options.duration("connection.timeout", DEFAULT_SILENCE)?;
    let retry = RetryConfig {
        max_retries: retries.unwrap_or(DEFAULT_RETRIES),
        retry_timeout: silence * 3,
        backoff: BackoffConfig { base: 3.0, ..BackoffConfig::default() },
    };
    let client = ClientOptions::new().with_timeout_disabled().with_read_timeout(silence);
    let mut builder = AmazonS3Builder::from_env()
        .with_bucket_name(bucket)
        .with_retry(retry)
        .with_client_options(client);
    if let Some(region) = options.get("endpoint.region") {
        builder = builder.with_region(region);
    }
    let (builder, address) = with_endpoint(builder, &options)?;
    let builder = with_encryption(with_credentials(builder, &options)?, &options)?;
    Ok((builder.build().map_err(io::Error::other)?, address))
}

fn with_endpoint(
    builder: AmazonS3Builder,
    options: &Options<'_>,
) -> io::Result<(AmazonS3Builder, String)> {
    let region = builder.get_config_value(&Key::Region).unwrap_or_else(|| "us-east-1".to_owned());
    let endpoint = (options.get("endpoint").map(str::to_owned))
        .or_else(|| builder.get_config_value(&Key::S3Endpoint))
        .or_else(|| builder.get_config_value(&Key::Endpoint))
        .unwrap_or_else(|| format!("https://s3.{region}.amazonaws.com"));
    let usual = if options.flag("connection.ssl.enabled", true)? { "https" } else { "http" };
    let (scheme, host) = endpoint.split_once("://").unwrap_or((usual, &endpoint));
    let address = format!("{scheme}://{}", host.trim_end_matches('/'));
    let url = reqwest::Url::parse(&address).ok().filter(|url| url.password().is_none());
    url.ok_or_else(|| io::Error::other("the S3 endpoint is not of the form https://HOST[:PORT]"))?;

    // Every server takes the bucket in the path; few besides Amazon's take it in the host name.
    let in_host = !options.flag("path.style.access", true)?;
    let prefix = if in_host { format!("://{}.", options.bucket) } else { "://".to_owned() };
    let is_plain = scheme == "http";
    // Loading the system's certificates takes time, and fails on a machine that has none.
    let role_servers = [Key::WebIdentityTokenFile, Key::ContainerCredentialsFullUri];
    let no_tls = is_plain && role_servers.iter().all(|key| builder.get_config_value(key).is_none());
    let builder = builder
        .with_config(Key::Client(ClientConfigKey::NoSystemCertificates), no_tls.to_string())
        .with_config(Key::S3Endpoint, address.replacen("://", &prefix, 1))
        .with_virtual_hosted_style_request(in_host)
        .with_allow_http(is_plain)
        // TLS guards the content already, and hashing it again costs a core.
        .with_unsigned_payload(!is_plain);
    Ok((builder, address))
}

fn with_credentials(
    builder: AmazonS3Builder,
    options: &Options<'_>,
) -> io::Result<AmazonS3Builder> {
    const PROVIDER: &str = "aws.credentials.provider";
    let providers = options.get(PROVIDER).unwrap_or_default();
    if providers.contains("AssumedRole") {
        return Err(options.refuse(PROVIDER, "Howdah cannot assume a role; give it session keys"));
    }
    let variable = |key| builder.get_config_value(&key).filter(|value| !value.trim().is_empty());
    // All three come from one source, or a token would be sent with keys that are not its own.
    let keys = match ["access.key", "secret.key", "session.token"].map(|name| options.get(name)) {
        [None, None, _] => [Key::AccessKeyId, Key::SecretAccessKey, Key::Token].map(variable),
        given => given.map(|value| value.map(str::to_owned)),
    };
    let keys = keys.map(|key| key.map(|key| key.trim().to_owned()));
    if keys.iter().flatten().any(|key| key.contains(char::is_control)) {
        return Err(io::Error::other("an S3 key holds a line end or another control character"));
    }
    let has = |key| variable(key).is_some();
    let has_role = has(Key::ContainerCredentialsRelativeUri)
        || has(Key::ContainerCredentialsFullUri) && has(Key::ContainerAuthorizationTokenFile)
        || has(Key::WebIdentityTokenFile) && has(Key::RoleArn);
    match keys {
        _ if providers.contains("Anonymous") && !providers.contains(',') => {
            Ok(with_keys(builder, Default::default(), None).with_skip_signature(true))
        }
        [Some(id), Some(secret), token] => Ok(with_keys(builder, [id, secret], token)),
        // The machine's own role is asked for only on request: elsewhere that is a long silence.
        [None, None, _] if has_role || providers.contains("Instance") => Ok(builder),
        _ => Err(io::Error::other(format!(
            "no S3 credentials: set both fs.s3a.access.key and fs.s3a.secret.key, or both \
             AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or for this machine's role \
             fs.s3a.{PROVIDER}=org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider"
        ))),
    }
}

fn with_keys(
    builder: AmazonS3Builder,
    [key_id, secret_key]: [String; 2],
    token: Option<String>,
) -> AmazonS3Builder {
    let keys = object_store::aws::AwsCredential { key_id, secret_key, token };
    builder.with_credentials(std::sync::Arc::new(object_store::StaticCredentialProvider::new(keys)))
}

fn with_encryption(builder: AmazonS3Builder, options: &Options<'_>) -> io::Result<AmazonS3Builder> {
    let names = ["encryption.algorithm", "server-side-encryption-algorithm"];
    let Some(name) = names.into_iter().find(|name| options.get(name).is_some()) else {
        return Ok(builder);
    };
    let key = options.get("encryption.key").or(options.get("server-side-encryption.key"));
    let on_server = |kind| match "aws_server_side_encryption".parse() {
        Ok(setting) => Ok(builder.clone().with_config(setting, kind)),
        Err(cause) => Err(io::Error::other::<object_store::Error>(cause)),
    };
    match (options.get(name).unwrap_or_default(), key) {
        ("AES256", _) => on_server("AES256"),
        ("SSE-KMS", None) => on_server("aws:kms"),
        ("SSE-KMS", Some(key)) => Ok(builder.with_sse_kms_encryption(key)),
        ("SSE-C", Some(key)) => Ok(builder.with_ssec_encryption(key)),
        _ => Err(options.refuse(name, "Howdah has AES256, SSE-KMS, and SSE-C with a key")),
    }
}
