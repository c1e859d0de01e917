//! `jawb setup HOST`, and the keyfile that jawb finds by itself.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::*;

/// A user whose home folder is the folder outside the data directory.
fn new_user() -> Jawb {
    let mut jawb = Jawb::new();
    jawb.prefix =
        ["env", "-u", "CODEX_HOME", "-u", "CLAUDE_CONFIG_DIR", "-u", "GEMINI_CLI_HOME"].map(String::from).into();
    jawb.env.push(("HOME", jawb.outside("")));
    jawb.env.push(("XDG_CONFIG_HOME", jawb.outside(".config")));
    jawb
}

#[test]
fn each_host_gets_an_entry_that_starts_this_program_for_this_data_directory() {
    let jawb = new_user();
    for (host, file, command, variables) in [
        ("claude-code", ".claude.json", "/mcpServers/jawb/command", "/mcpServers/jawb/env"),
        (
            "claude-desktop",
            ".config/Claude/claude_desktop_config.json",
            "/mcpServers/jawb/command",
            "/mcpServers/jawb/env",
        ),
        ("cursor", ".cursor/mcp.json", "/mcpServers/jawb/command", "/mcpServers/jawb/env"),
        ("gemini", ".gemini/settings.json", "/mcpServers/jawb/command", "/mcpServers/jawb/env"),
        ("opencode", ".config/opencode/opencode.json", "/mcp/jawb/command/0", "/mcp/jawb/environment"),
        ("vscode", ".config/Code/User/mcp.json", "/servers/jawb/command", "/servers/jawb/env"),
    ] {
        assert_has(&jawb.text(&format!("setup {host}")), &["added", file]);
        let written: Value = serde_json::from_str(&jawb.read(file)).unwrap();
        assert_eq!(jawb.read(file).contains("--return-within-ms"), ["cursor", "claude-desktop"].contains(&host));
        assert_eq!(written.pointer(command).unwrap(), env!("CARGO_BIN_EXE_jawb"));
        assert_eq!(written.pointer(variables).unwrap()["JAWB_DATA_DIR"], jawb.dir().to_str().unwrap());
        assert_has(&jawb.text(&format!("setup {host}")), &["already"]);
    }
}

#[test]
fn the_rest_of_a_file_is_kept_as_it_was_saved_and_undo_gives_the_same_bytes() {
    let jawb = new_user();
    let json = "{\n\t// Mine.\n\t\"z\": 1e3,\n\t\"mcpServers\": {\n\t\t\"other\": { \"command\": \"é\" }\n\t},\n\t\"a\": []\n}\n";
    let toml = "# Mine.\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'é' # This too.\n\n[tui]\ntheme = 'dark'\n";
    for (host, file, clean) in [
        ("gemini", ".gemini/settings.json", json),
        ("gemini", ".gemini/settings.json", "{\n  \"theme\": \"dark\"\n}\n"),
        ("codex", ".codex/config.toml", toml),
        ("codex", ".codex/config.toml", "model = 'x'\n"),
        ("codex", ".codex/config.toml", "mcp_servers = { other = { command = 'é' } }\n"),
    ] {
        for saved in [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
            jawb.write(file, &saved);
            jawb.ok(&format!("setup {host}"));
            assert_has(&jawb.read(file), &[env!("CARGO_BIN_EXE_jawb"), "JAWB_DATA_DIR"]);
            assert_has(&jawb.text(&format!("setup {host}")), &["already"]);
            jawb.ok(&format!("setup {host} --undo"));
            assert_eq!(jawb.read(file), saved);
        }
    }
}

#[test]
fn a_linked_file_stays_a_link_with_its_permissions() {
    let jawb = new_user();
    jawb.write("dotfiles/claude.json", "{}");
    std::fs::set_permissions(jawb.outside("dotfiles/claude.json"), PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("dotfiles/claude.json", jawb.outside(".claude.json")).unwrap();
    jawb.ok("setup claude-code");
    assert_has(&jawb.read("dotfiles/claude.json"), &["mcpServers"]);
    assert_eq!(std::fs::metadata(jawb.outside(".claude.json")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_broken_file_and_the_users_own_entry_are_left_alone() {
    let jawb = new_user();
    let own_entry = r#"{"mcpServers": {"jawb": {"command": "jawb", "args": ["mcp", "--tools", "all"]}}}"#;
    for (saved, code, cause) in [
        ("{\"a\": ", "E_CONFIG", "not valid JSON"),
        ("[]", "E_CONFIG", "mcpServers"),
        ("{\"mcpServers\": 3}", "E_CONFIG", "mcpServers"),
        (own_entry, "E_CONFIRMATION_REQUIRED", "--yes"),
    ] {
        jawb.write(".cursor/mcp.json", saved);
        assert_has(&jawb.fails("setup cursor", code).to_string(), &[cause]);
        assert_eq!(jawb.read(".cursor/mcp.json"), saved);
    }
    assert_has(&jawb.text("setup cursor --undo"), &["removed", "--tools"]);
    assert_has(&jawb.text("setup cursor --undo"), &["is not in"]);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let jawb = new_user();
    jawb.write(".cursor/mcp.json", "{}");
    std::fs::set_permissions(jawb.outside(".cursor/mcp.json"), PermissionsExt::from_mode(0o444)).unwrap();
    assert_has(&jawb.fails("setup cursor", "E_CONFIG").to_string(), &["read-only"]);
    assert_eq!(jawb.read(".cursor/mcp.json"), "{}");
}

#[test]
fn the_skill_is_added_and_removed_but_not_once_it_has_been_edited() {
    let jawb = new_user();
    let file = ".claude/skills/jawb/SKILL.md";
    jawb.ok("setup claude-code --skill");
    assert_eq!(jawb.read(file), jawb.text("skill"));
    jawb.write(file, "Mine");
    jawb.fails("setup claude-code --skill --undo", "E_CONFIRMATION_REQUIRED");
    jawb.ok("setup claude-code --skill --yes");
    jawb.ok("setup claude-code --skill --undo");
    assert!(!std::fs::exists(jawb.outside(".claude/skills/jawb")).unwrap());
    jawb.fails("setup claude-desktop --skill", "E_USAGE");
}

#[test]
fn a_first_run_without_a_key_store_offers_a_keyfile_and_logins_then_last() {
    let (site, jawb) = (Site::start(), new_user());
    let mut declined = jawb.terminal("setup cursor");
    declined.answer("Make a keyfile for them?", "");
    assert_eq!((declined.end().1, &jawb.ok("status")["vault_store"]), (0, &"none".into()));

    let mut accepted = jawb.terminal("setup cursor");
    accepted.answer("Make a keyfile for them?", "y");
    assert_has(&accepted.end().0, &[".config/jawb.key", "Logins last from now on"]);
    jawb.open(&site.reply("/in", Reply::html("In").header("set-cookie", "sid=1; Max-Age=600")));
    jawb.ok("daemon restart");
    jawb.open(&site.page("/account", "Account"));
    assert_eq!(site.first("/account").cookie, "sid=1");

    let key = jawb.read(".config/jawb.key");
    assert_has(&jawb.text("setup keyfile"), &["nothing was changed"]);
    assert_eq!(jawb.read(".config/jawb.key"), key);
    assert_lacks(&jawb.text("setup keyfile another.key"), &["export"]);
}
