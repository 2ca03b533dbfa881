"""Karan, Khare, Healey and Purver (2021): decision acts in AMI meetings, and their topic bias."""
