//! `terrella completions`

use clap::Args;
use clap_complete::Shell;
use terrella_planet::Result;

use super::terminal;

#[derive(Args)]
pub(super) struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "terrella", &mut script);
        terminal::print(&String::from_utf8_lossy(&script))
    }
}
