//! Groups the commands under headings in `jawb --help`. clap has only one heading for all of them.

use clap::Command;

const GROUPS: [(&str, &str); 9] = [
    ("Open and move", "open back forward reload wait tabs close"),
    ("Look", "observe read screenshot pdf media"),
    ("Act", "click dblclick rightclick hover drag fill type paste press select check uncheck scroll submit eval batch"),
    ("Move files", "upload download downloads"),
    ("Check your own site", "audit inspect console network viewport emulate mock record"),
    ("Approve and review", "confirm desktop handoff purchases trace"),
    ("Keep logins", "login profile cookies storage secret key grant"),
    ("Extend", "tools tool extension hub"),
    ("Set up", "demo setup mcp skill config status doctor daemon completions man"),
];

pub fn with_groups(all: Command) -> Command {
    let heading = *all.get_styles().get_header();
    let mut listing = String::new();
    for (title, names) in GROUPS {
        listing += &format!("{heading}{title}:{heading:#}\n");
        for command in names.split(' ').filter_map(|name| all.find_subcommand(name)) {
            let aliases: String = command.get_visible_aliases().map(|alias| format!(" [alias: {alias}]")).collect();
            listing += &format!("  {:<12} {}{aliases}\n", command.get_name(), command.get_about().unwrap_or_default());
        }
        listing.push('\n');
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{listing}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    all.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn each_command_is_in_exactly_one_group() {
        let all = crate::args::Arguments::command();
        let mut commands: Vec<_> = all.get_subcommands().map(clap::Command::get_name).collect();
        let mut grouped: Vec<_> = super::GROUPS.iter().flat_map(|(_, names)| names.split(' ')).collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(commands, grouped);
    }
}
