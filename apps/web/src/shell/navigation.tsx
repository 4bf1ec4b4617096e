import {
  Bell,
  BookOpen,
  Braces,
  CircleSlash,
  Combine,
  FolderTree,
  Globe,
  History,
  House,
  KeyRound,
  ListChecks,
  Plus,
  Search,
  SunMoon,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, NavLink } from 'react-router';
import { SignOutButton } from '../account/sign-out-button.js';
import type { Session } from '../api/session.js';
import logo from './logo.svg';
import { switchTheme } from './theme.js';

export function Navigation({ session }: { session: Session | undefined }): ReactNode {
  return (
    <nav className="navigation" aria-label="Main">
      <Link className="brand" to="/">
        <img src={logo} alt="" width={24} height={24} />
        <span>Cadastre</span>
      </Link>
      <Item to="/" icon={House} label="Home" />
      <Item to="/ui/search" icon={Search} label="Search" />
      <Item to="/ui/create" icon={Plus} label="Create" />
      <p>Browse</p>
      <Item to="/ui/browse" icon={FolderTree} label="Platforms" />
      <Item to="/ui/domains" icon={Globe} label="Domains" />
      <Item to="/ui/glossary" icon={BookOpen} label="Glossary" />
      <p>Operate</p>
      <Item to="/ui/subscriptions" icon={Bell} label="Subscriptions" />
      <Item to="/ui/runs" icon={History} label="Runs" />
      <Item to="/ui/rejections" icon={CircleSlash} label="Rejections" />
      <Item to="/ui/checks" icon={ListChecks} label="Checks" />
      <Item to="/ui/twins" icon={Combine} label="Twins" />
      <Item to="/ui/model" icon={Braces} label="Model" />
      <div className="grow" />
      {session?.session && <Item to="/ui/tokens" icon={KeyRound} label="Personal tokens" />}
      <button onClick={switchTheme} title="Switch theme">
        <SunMoon size={16} />
        <span>Switch theme</span>
      </button>
      {session?.auth && session.actor && <SignOutButton session={session} actor={session.actor} />}
    </nav>
  );
}

function Item({ to, icon: Icon, label }: { to: string; icon: LucideIcon; label: string }): ReactNode {
  return (
    <NavLink to={to} title={label}>
      <Icon size={16} />
      <span>{label}</span>
    </NavLink>
  );
}
