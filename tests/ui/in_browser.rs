//! What only a browser can show: that pages move by themselves, and that text stays text.

use serde_json::json;

use crate::browser::Browser;
use crate::site::{Process, Site, eventually};

type Test = fn(&mut Site, &Browser);

pub const TESTS: &[(&str, Test)] = &[
    ("a_job_is_watched_from_start_to_end", watched),
    ("markup_in_names_logs_and_data_stays_text", markup),
];

fn watched(site: &mut Site, browser: &Browser) {
    browser.open(&site.url("/"));
    browser.act("input", "value", json!({ "text": format!("{}\n", site.token) }));
    browser.awaits("main", "No job has been run yet");
    assert_eq!(browser.eval("location.href + document.cookie"), site.url("/"));
    browser.complaints();
    browser.eval("window.isSameLoad = true");

    // Each task waits for a file, or until the sandbox is gone.
    let job = r#"
        echo first > a; echo next > b
        echo 'read -r w; while [ -e a ] && [ ! -e "$w.$1" ]; do sleep 0.05; done; echo "$w"' > wait
        exec howdah run --map 'sh wait map' --reduce 'sh wait reduce' -o out a b > log 2>&1"#;
    let _job = Process(site.shell(job).spawn().unwrap());
    browser.awaits(".jobs .state", "running");
    site.run("touch first.map");
    eventually(|| {
        browser.eval("document.querySelector('.map progress').value").as_u64() >= Some(50)
    });
    assert_eq!(browser.eval("window.isSameLoad"), true);

    browser.open(&site.url(&site.latest()));
    browser.eval("window.isSameLoad = true");
    browser.awaits(".boxes .succeeded", "map 0");
    browser.awaits(".boxes .running", "map 1");
    browser.awaits(".boxes .task.waiting", "reduce 0");
    site.run("touch next.map");
    browser.awaits(".boxes .running", "reduce 0");
    browser.awaits(".timeline a:has(.reduce.running)", "reduce 0");
    site.run("touch first.reduce");
    browser.awaits(".heading .state", "succeeded");
    browser.awaits("figure.output", "first");
    assert_eq!(browser.eval("window.isSameLoad"), true);

    let lefts = "[...document.querySelectorAll('.flow h2')].map(h => h.getBoundingClientRect().x)";
    let lefts: Vec<f64> = serde_json::from_value(browser.eval(lefts)).unwrap();
    assert!(lefts.len() == 5 && lefts.is_sorted_by(|left, right| left < right), "{lefts:?}");
    let backgrounds = ["light", "dark"].map(|scheme| {
        let params = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        browser.call(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setEmulatedMedia", "params": params }),
        );
        browser.eval("getComputedStyle(document.body).backgroundColor")
    });
    assert_ne!(backgrounds[0], backgrounds[1]);
    browser.act(".boxes .task", "click", json!({}));
    browser.awaits(".card h2", "map 0, attempt 0");
    assert_eq!(browser.complaints(), json!([]));

    browser.open(&site.url("/"));
    site.server = None;
    eventually(|| browser.eval("document.getElementById('offline').hidden") == false);
}

const MARKUP: &str =
    r#""'><img class=planted src=x onerror=document.title=1><script class=planted>中文"#;

fn markup(site: &mut Site, browser: &Browser) {
    let jobs = r#"
        mkdir in; printf '%s\n' "$M" "$M" > "in/$M"; hadoop fs -mkdir /d; cp in/* "data/store/d/$M.html"
        say='echo "reporter:counter:$M,$M,1" >&2; echo "reporter:status:$M" >&2; echo "$M" >&2'
        howdah run -D "mapreduce.job.name=$M" -D "note=$M" --map "$say; cat # $M" -o "$M" in"#;
    let run = |script: &str| {
        site.run(&format!("read -r M <<'END'\n{MARKUP}\nEND\nexport M\n{script}"));
        site.latest()
    };
    let good = run(jobs);
    let bad = run(r#"! howdah run --map 'echo "$M" >&2; exit 3' in"#);
    browser.open(&site.url(&format!("/?token={}", site.token)));
    let is_text = |selector: &str| {
        assert!(browser.text(selector).contains(MARKUP), "{selector}: {}", browser.text("main"));
        assert_eq!(browser.eval("document.querySelectorAll('.planted').length"), 0);
    };
    for (path, selectors) in [
        ("/".to_owned(), &[".jobs"][..]),
        (
            good.clone(),
            &[
                "title",
                "h1",
                ".boxes",
                "figure.input",
                "figure.map",
                "figure.shuffle",
                "figure.output",
            ],
        ),
        (format!("{good}/tasks"), &[".log"]),
        (format!("{good}/attempt?n=0"), &["dl", "pre", ".groups"]),
        (format!("{good}/partitions"), &[".keys"]),
        (format!("{good}/counters"), &[".groups"]),
        (format!("{good}/settings"), &["dl", ".settings"]),
        (format!("{good}/output"), &["pre", ".trail"]),
        (bad, &[".report"]),
        ("/store?path=/d".to_owned(), &[".files"]),
    ] {
        browser.open(&site.url(&path));
        selectors.iter().for_each(|selector| is_text(selector));
    }
    browser.act(".files a", "click", json!({}));
    browser.awaits("pre", MARKUP);
    is_text(".trail");

    // The same holds for what the script swaps in.
    browser.open(&site.url("/"));
    run(r#"howdah run -D "mapreduce.job.name=late $M" --map cat in"#);
    browser.awaits(".jobs a", "late");
    is_text(".jobs a");
    assert_eq!(browser.complaints(), json!([]));

    // And if markup did get in, its script would not run.
    browser.eval(&format!("document.body.insertAdjacentHTML('beforeend', {})", json!(MARKUP)));
    eventually(|| browser.complaints().to_string().contains("Content Security Policy"));
    assert_eq!(browser.text("title"), "Jobs · Howdah");
}
