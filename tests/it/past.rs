//! Pages, history and weather, as the command line tells them.

use crate::program::{Folder, number};

#[test]
fn a_capital_s_page_and_its_history_agree_and_can_be_switched_off() {
    let folder = Folder::with_world();
    let capital = &folder.run_json("places w.terrella --kind capital --json")[0];
    let id = capital["id"].as_str().unwrap();
    let page = folder.run_json(&format!("about w.terrella {id} --json"));
    let events = folder.run_json(&format!("history w.terrella --of {id} --json"));
    let events = events.as_array().unwrap();
    assert!(page["name"] == capital["name"] && page["text"].as_str().unwrap().len() > 40);
    assert_eq!(events[0]["year"], page["founded"]);
    assert!(events.is_sorted_by_key(|event| event["year"].as_i64()));

    let before = number(&page["founded"]) - 1.0;
    for (flags, is_there) in [(String::new(), true), (format!("--year {before}"), false)] {
        folder.run(&format!(
            "export w.terrella --towns --width 3000 --detail world {flags} -o map.svg"
        ));
        let map = String::from_utf8(folder.bytes("map.svg")).unwrap();
        assert_eq!(
            map.contains(&format!(">{}<", capital["name"].as_str().unwrap())),
            is_there,
            "{flags}"
        );
    }

    folder.run("generate w.terrella --history off -o w.terrella");
    assert_eq!(folder.run_json("history w.terrella --json"), serde_json::json!([]));
}

#[test]
fn a_day_has_the_same_weather_however_it_is_asked_for() {
    let folder = Folder::with_world();
    let week = folder.run_json("weather w.terrella --at 20,30 --year 7 --day 100 --days 7 --json");
    let day = folder.run_json("weather w.terrella --at 20,30 --year 7 --day 103 --days 1 --json");
    assert_eq!(week[3], day[0]);
    assert!(
        week[0]["high_c"] != week[3]["high_c"]
            && number(&day[0]["low_c"]) < number(&day[0]["high_c"])
    );
}
