//! Settings as the environment variables that a task's program reads.

use crate::{Settings, Stance, TABLE, lookup, names};

const TRUNCATE_LIMIT: &str = "stream.jobconf.truncate.limit";

impl Settings {
    /// The variables that tell a task's program about its job: every setting and every known
    /// default under all of its names, with `_` for each character that is no ASCII letter or
    /// digit. Credentials are left out. Where a variable repeats, the later one is to win.
    ///
    /// `HADOOP_CONF_DIR` leads the program's own `hadoop` commands to the job's site files.
    pub fn environment(&self) -> Vec<(String, String)> {
        let defaults = TABLE
            .iter()
            .filter(|setting| !setting.default.is_empty() && setting.stance != Stance::Refused)
            .filter(|setting| !self.values.contains_key(setting.name))
            .map(|setting| (setting.name, setting.default));
        let mut variables = self.as_variables(defaults.chain(self.iter()));
        let site = self.site.as_ref().and_then(|folder| folder.canonicalize().ok());
        let site = site.and_then(|folder| folder.into_os_string().into_string().ok());
        variables.extend(site.map(|folder| ("HADOOP_CONF_DIR".to_owned(), folder)));
        variables
    }

    /// Like [`environment`](Self::environment), without the defaults.
    pub fn variables(&self) -> Vec<(String, String)> {
        self.as_variables(self.iter())
    }

    fn as_variables<'a>(
        &self,
        settings: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Vec<(String, String)> {
        // Hadoop's default of -1, like anything else that is no length, means no limit.
        let limit = self.parse(TRUNCATE_LIMIT).ok().flatten().unwrap_or(usize::MAX);
        let mut variables = Vec::new();
        for (name, value) in settings {
            // The system cannot pass on an empty name or a NUL.
            if name.is_empty() || value.contains('\0') || is_secret(name) {
                continue;
            }
            let old_names = lookup(name).map_or(&[][..], |setting| setting.old_names);
            for name in old_names.iter().chain([&name]) {
                let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                variables.push((name, value.chars().take(limit).collect()));
            }
        }
        variables
    }
}

/// Whether `name` holds a credential, which must stay out of environments, logs and pages.
pub fn is_secret(name: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "secret",
        "password",
        "keystore.pass",
        "credential",
        "access.key",
        "secret.key",
        "session.key",
        "private.key",
        "encryption.key",
        "accesskey",
        "accesskeyid",
        "secretkey",
        "session.token",
        "access.token",
        "refresh.token",
    ];
    let name = names::newest(name).to_ascii_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.starts_with("fs.azure.account.key")
        || name.starts_with("fs.azure.sas.")
}

/// The name that Hadoop would know this user by: `HADOOP_USER_NAME`, else the login name.
pub fn user_name() -> String {
    let from_system = || uzers::get_effective_username()?.into_string().ok();
    let from_variable = |name| std::env::var(name).ok().filter(|user| !user.is_empty());
    from_variable("HADOOP_USER_NAME")
        .or_else(from_system)
        .or_else(|| from_variable("USER"))
        .unwrap_or_else(|| uzers::get_effective_uid().to_string())
}
