//! A file that appears whole or not at all: it is written beside its place, and renamed into it.

use super::temporary::{TemporaryFile, clear_leftovers};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone, Copy, Default)]
pub struct WholeFile {
    /// Fail if the name is taken.
    pub keeps_existing: bool,
    /// For its owner alone. Otherwise it gets the owner and permissions of the file that it replaces, or the usual ones.
    pub is_private: bool,
    /// It can be made again, so it is not worth waiting for the disk.
    pub is_disposable: bool,
    /// Overwrite an existing text file instead of renaming over it. This keeps its hard and symbolic links, its ACL and
    /// its extended attributes.
    pub is_in_place: bool,
}

impl WholeFile {
    /// A link at `path` is replaced, not followed, unless `is_in_place` is set.
    pub fn write(self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        clear_leftovers(folder_of(path));
        self.write_one_of_many(path, fill)
    }

    /// For a caller that has cleared the folder's leftovers itself.
    pub fn write_one_of_many(self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let temporary = TemporaryFile::new(folder_of(path), self.is_private)?;
        let file = temporary.file.as_file();
        let mut is_in_place = self.is_in_place && path.exists();
        if !self.is_private && !copy_owner_and_permissions(path, file)? {
            // Only root can give a file away, so overwriting is the other way to keep its owner.
            is_in_place |= is_writable_and_unlinked(path);
        }
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        if !self.is_disposable {
            file.sync_all()?;
        }
        temporary.interrupts.check()?;
        if is_in_place && !self.keeps_existing {
            return overwrite_file(path, temporary);
        }
        if self.keeps_existing { temporary.file.persist_noclobber(path) } else { temporary.file.persist(path) }?;
        Ok(())
    }
}

/// Copies the owner, group and permissions of `path`, if it exists, to `file`. Returns false if the process may not
/// set that owner or group.
pub fn copy_owner_and_permissions(path: &Path, file: &File) -> io::Result<bool> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(true) };
    #[cfg(unix)]
    let has_same_owner = std::os::unix::fs::fchown(file, Some(metadata.uid()), Some(metadata.gid())).is_ok();
    #[cfg(not(unix))]
    let has_same_owner = true;
    file.set_permissions(metadata.permissions())?;
    Ok(has_same_owner)
}

/// Whether `path` can be overwritten without changing a file under another name.
fn is_writable_and_unlinked(path: &Path) -> bool {
    #[cfg(unix)]
    if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.nlink() == 1) {
        return false;
    }
    File::options().write(true).open(path).is_ok()
}

/// Copies the complete, flushed `temporary` into the existing file at `path`.
fn overwrite_file(path: &Path, temporary: TemporaryFile) -> io::Result<()> {
    let mut content = Vec::new();
    let mut source = temporary.file.as_file();
    source.rewind()?;
    source.read_to_end(&mut content)?;
    let new_length = content.len() as u64;
    let mut file = File::options().write(true).open(path)?;
    let old_length = file.seek(io::SeekFrom::End(0))?;
    // Allocate the space first, so that a full disk fails before any old byte changes. The padding is whitespace, which
    // keeps JSON valid if the process is killed between two steps.
    let padding = vec![b' '; new_length.saturating_sub(old_length) as usize];
    if let Err(error) = file.write_all(&padding).and_then(|()| file.sync_all()) {
        file.set_len(old_length)?;
        return Err(error);
    }
    content.resize(new_length.max(old_length) as usize, b' ');
    let mut write_content = || {
        file.rewind()?;
        file.write_all(&content)?;
        file.set_len(new_length)?;
        file.sync_all()
    };
    let Err(error) = write_content() else { return Ok(()) };
    // The new extension keeps `clear_leftovers` from removing the only complete copy.
    let recovery_path = temporary.file.path().with_extension("recovered");
    temporary.file.persist(&recovery_path)?;
    Err(io::Error::other(format!("{error}. If the write damaged it, restore it from {}", recovery_path.display())))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_or_refused_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let breaks_off = |out: &mut dyn Write| out.write_all(b"new").and(Err(io::Error::other("full")));
        assert!(WholeFile::default().write(&path, breaks_off).is_err());
        let careful = WholeFile { keeps_existing: true, ..WholeFile::default() };
        assert_eq!(careful.write(&path, |out| out.write_all(b"new")).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn only_an_in_place_write_changes_a_hard_link() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        let link = directory.path().join("link");
        fs::write(&path, "old").unwrap();
        fs::hard_link(&path, &link).unwrap();
        for (is_in_place, content, expected) in [(true, "longer", "longer"), (true, "s", "s"), (false, "new", "s")] {
            let file = WholeFile { is_in_place, ..WholeFile::default() };
            file.write(&path, |out| out.write_all(content.as_bytes())).unwrap();
            assert_eq!([&path, &link].map(|name| fs::read_to_string(name).unwrap()), [content, expected]);
            assert_eq!(directory.path().read_dir().unwrap().count(), 2);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_owner() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        fs::write(&path, "old").unwrap();
        // This succeeds only as root. Any other user stays the owner.
        let _ = std::os::unix::fs::chown(&path, Some(1234), Some(4321));
        let get_owner = || path.metadata().map(|metadata| (metadata.uid(), metadata.gid())).unwrap();
        let expected = get_owner();
        WholeFile::default().write(&path, |out| out.write_all(b"new")).unwrap();
        assert_eq!(get_owner(), expected);
    }

    #[cfg(unix)]
    #[test]
    fn permissions_pass_on_unless_the_file_is_private_and_no_link_is_followed() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let other = folder.path().join("other");
        fs::write(&other, "old").unwrap();
        fs::set_permissions(&other, PermissionsExt::from_mode(0o640)).unwrap();
        for (is_private, mode) in [(false, 0o640), (true, 0o600)] {
            let link = folder.path().join(is_private.to_string());
            symlink(&other, &link).unwrap();
            WholeFile { is_private, ..WholeFile::default() }.write(&link, |out| out.write_all(b"new")).unwrap();
            assert_eq!(fs::metadata(&link).unwrap().permissions().mode() & 0o777, mode);
            assert_eq!([&link, &other].map(|path| fs::read_to_string(path).unwrap()), ["new", "old"]);
        }
    }
}
