"""Running a job under the library, and collecting what it leaves."""
