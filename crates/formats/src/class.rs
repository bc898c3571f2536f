//! Recognising the names of Hadoop's own classes.

/// The short name of a class of Hadoop's, given in full or without a package.
///
/// The old and the new API share short names. A class of any other package gives `None`, since a
/// user's class may be called anything.
///
/// ```
/// use howdah_formats::hadoop_class;
/// assert_eq!(hadoop_class("org.apache.hadoop.mapred.TextInputFormat"), Some("TextInputFormat"));
/// assert_eq!(hadoop_class("com.example.TextInputFormat"), None);
/// ```
pub fn hadoop_class(name: &str) -> Option<&str> {
    match name.trim().rsplit_once('.') {
        None => Some(name.trim()),
        Some((package, short)) => package.starts_with("org.apache.hadoop.").then_some(short),
    }
}
